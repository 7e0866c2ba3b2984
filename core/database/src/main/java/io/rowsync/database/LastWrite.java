package io.rowsync.database;

/**
 * When the server says that a table was last written.
 *
 * @param time in whole seconds; empty if it knows of no write
 * @param mayHideAnother whether that time is so recent that a later write may get it too
 */
public record LastWrite(String time, boolean mayHideAnother) {}
