package io.rowsync.source.db;

/**
 * When the server says that a table was last written.
 *
 * @param time in whole seconds; empty if it knows of no write
 * @param mayHideAnother whether that second was still running, so that a later write looks the same
 */
public record LastWrite(String time, boolean mayHideAnother) {}
