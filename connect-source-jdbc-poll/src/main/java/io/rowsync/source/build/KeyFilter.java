package io.rowsync.source.build;

import io.rowsync.source.db.KeyColumns;
import io.rowsync.source.db.Sql;

/** A set of keys, as a condition on whichever columns hold them. */
@FunctionalInterface
public interface KeyFilter {
  KeyFilter NOTHING = columns -> Sql.of("1=0");

  Sql on(KeyColumns columns);
}
