package io.rowsync.database;

import io.rowsync.record.ShapedJson;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Schema;

/**
 * A column of a table or of a result.
 *
 * @param labels the labels of an ENUM, in their order
 * @param dimensions of a vector whose type fixes them; else 0
 */
public record Column(
    String name, SqlType type, List<String> labels, Set<Trait> traits, int dimensions) {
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

  public Column(String name, SqlType type, List<String> labels, Set<Trait> traits) {
    this(name, type, labels, traits, 0);
  }

  public static Column of(String name, SqlType type) {
    return new Column(name, type, List.of(), Set.of());
  }

  /** This column, with a trait added if it holds. */
  public Column with(Trait trait, boolean holds) {
    Set<Trait> more = EnumSet.of(trait);
    more.addAll(traits);
    return holds ? new Column(name, type, labels, more, dimensions) : this;
  }

  /** For a database with no ON UPDATE, where a trigger or the application sets such a column. */
  public Column stampedIfSoNamed() {
    return with(Trait.STAMPED_ON_UPDATE, type.isClock() && STAMP_NAME.matcher(name).matches());
  }

  public Schema schema() {
    return dimensions > 0 ? ShapedJson.vector(dimensions) : type.schema();
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  /** Column names ignore case in SQL. */
  public boolean isNamed(String other) {
    return name.equalsIgnoreCase(other);
  }
}
