package io.rowsync.source.inspect;

/**
 * An index without which the source scans a table.
 *
 * @param purpose what it is needed for, as the end of a sentence
 * @param statement the CREATE INDEX
 */
public record MissingIndex(String purpose, String statement) {}
