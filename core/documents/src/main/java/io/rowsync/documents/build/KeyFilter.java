package io.rowsync.documents.build;

import io.rowsync.database.KeyColumns;
import io.rowsync.database.Sql;

/** A set of keys, as a condition on whichever columns hold them. */
@FunctionalInterface
public interface KeyFilter {
  KeyFilter NOTHING = columns -> Sql.of("1=0");

  KeyFilter ALL = columns -> Sql.TRUE;

  Sql on(KeyColumns columns);

  default KeyFilter and(KeyFilter other) {
    return other.equals(ALL) ? this : columns -> on(columns).and(other.on(columns).parenthesised());
  }
}
