package io.rowsync.bench.rig;

/** A contender's running parts. */
interface Flow {
  /** Begins the first load, and follows changes from then on. */
  void start();

  void throwIfFailed();

  /** Whether all work that belongs to the start is done. */
  boolean isSettled();

  /** Removes all but the indices. */
  void remove();
}
