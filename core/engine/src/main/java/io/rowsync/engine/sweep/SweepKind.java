package io.rowsync.engine.sweep;

/** The kinds of sweep. Each has its own share of time, so a slow one never delays a quick one. */
public enum SweepKind {
  /** Whole documents of small tables, which are cheap enough to need no other sweep. */
  SMALL(0),
  /** The keys of a large table, for deleted rows. */
  KEYS(20_000),
  /** Whole documents of a large table, for every other change. */
  DOCUMENTS(120_000);

  private static final long SMALL_ROWS = 10_000;
  private static final double PERIOD_MILLIS_PER_ROW = 0.3;

  private final long longestPeriodMillis;

  SweepKind(long longestPeriodMillis) {
    this.longestPeriodMillis = longestPeriodMillis;
  }

  static SweepKind forDocuments(long rows) {
    return rows <= SMALL_ROWS ? SMALL : DOCUMENTS;
  }

  /** From the start of one pass to that of the next, if time allows. */
  long periodMillis(long rows) {
    return Math.min(longestPeriodMillis, (long) (rows * PERIOD_MILLIS_PER_ROW));
  }
}
