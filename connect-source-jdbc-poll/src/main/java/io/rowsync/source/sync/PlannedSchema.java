package io.rowsync.source.sync;

/** The definitions of the tables that a plan was made for. */
public interface PlannedSchema {
  PlannedSchema FIXED =
      new PlannedSchema() {
        @Override
        public long dueAt() {
          return Long.MAX_VALUE;
        }

        @Override
        public boolean hasChanged() {
          return false;
        }
      };

  /** When to ask {@link #hasChanged} even if there is no other work, in monotonic milliseconds. */
  long dueAt();

  /** Whether the database has other definitions by now. The answer may be a few seconds old. */
  boolean hasChanged();
}
