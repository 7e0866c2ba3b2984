package io.rowsync.source.feed;

/**
 * A hint that a definition's tables have been left alone. It may put a sweep off, never cancel it.
 */
@FunctionalInterface
public interface Stillness {
  Stillness UNKNOWN = millis -> false;

  /** Turns false at a write after that monotonic time, and in any case a while after it. */
  boolean lastsSince(long millis);
}
