package io.rowsync.cli.terminal;

/** What every command exits with. */
public final class ExitCodes {
  public static final int OK = 0;

  /** The command did its work, and what it looked at is not in order. */
  public static final int FOUND_PROBLEMS = 1;

  /** The arguments or a file must be changed. */
  public static final int BAD_INPUT = 2;

  /** The command could not do its work. */
  public static final int FAILED = 3;

  private ExitCodes() {}
}
