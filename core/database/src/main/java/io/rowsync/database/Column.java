package io.rowsync.database;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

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
    /** MySQL's signed TINYINT(1), which other tools take for a boolean. */
    TINYINT_ONE,
    /** An index starts with this column. */
    INDEXED
  }

  private static final Pattern STAMP_NAME =
      Pattern.compile(
          "(?i)(last|date|gmt)?_?(updated?|modified|modify|changed)_?(at|on|time|date|ts)?");

  public static Column of(String name, SqlType type) {
    return new Column(name, type, List.of(), Set.of());
  }

  /** This column, with a trait added if it holds. */
  public Column with(Trait trait, boolean holds) {
    Set<Trait> more = EnumSet.of(trait);
    more.addAll(traits);
    return holds ? new Column(name, type, labels, more) : this;
  }

  /** For a database with no ON UPDATE, where a trigger or the application sets such a column. */
  public Column stampedIfSoNamed() {
    return with(Trait.STAMPED_ON_UPDATE, type.isClock() && STAMP_NAME.matcher(name).matches());
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  /** Column names ignore case in SQL. */
  public boolean isNamed(String other) {
    return name.equalsIgnoreCase(other);
  }
}
