package io.rowsync.source.db;

import java.util.List;
import java.util.Set;

/**
 * A column of a table or of a result.
 *
 * @param labels the labels of an ENUM, in their order
 */
public record Column(String name, SqlType type, List<String> labels, Set<Trait> traits) {
  /** What the catalogue says of a column beyond its type. */
  public enum Trait {
    AUTO_INCREMENT,
    STAMPED_ON_UPDATE,
    MICROSECONDS,
    INVISIBLE,
    /** An index starts with this column. */
    INDEXED
  }

  public static Column of(String name, SqlType type) {
    return new Column(name, type, List.of(), Set.of());
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  /** Column names ignore case in SQL. */
  public boolean isNamed(String other) {
    return name.equalsIgnoreCase(other);
  }
}
