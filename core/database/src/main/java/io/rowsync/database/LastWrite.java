package io.rowsync.database;

/**
 * What the server says of a table's last write.
 *
 * @param mark a time or a count, which a later write changes
 * @param mayHideAnother whether it is a time so recent that a later write may get it too
 */
public record LastWrite(String mark, boolean mayHideAnother) {}
