package io.rowsync.cli.flow;

/** Where the Enrich transform takes its answers from. */
public enum Lookups {
  /** From its cache if it can, so they may be some seconds old. */
  CACHED,
  /** From the database, so they are no older than the row. */
  FRESH
}
