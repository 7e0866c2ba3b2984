package io.rowsync.database;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;

/** A statement or a part of one. Values are only ever bound, never part of the text. */
public record Sql(String text, List<Object> values) {
  public static final Sql TRUE = of("1=1");

  /** Stands for NULL among the values. */
  public static final Object NULL = new Parameter(SqlType.STRING, null);

  public static Sql of(String text, Object... values) {
    return new Sql(text, List.of(values));
  }

  /** A bound value, or the expression given in its place. */
  public static Sql parameter(Object value) {
    return value instanceof Sql expression ? expression : of("?", value);
  }

  /** Every statement is composed with these quotes, and {@link Syntax#spell} changes them. */
  public static String quote(String identifier) {
    return '`' + identifier.replace("`", "``") + '`';
  }

  public static Sql join(String separator, List<Sql> parts) {
    List<Object> values = new ArrayList<>();
    parts.forEach(part -> values.addAll(part.values));
    return new Sql(parts.stream().map(Sql::text).collect(joining(separator)), values);
  }

  public static Sql in(String expression, List<Object> values) {
    return new Sql(expression + " IN (" + list(values).text + ")", values);
  }

  /** One or more values with commas between them. */
  public static Sql list(List<Object> values) {
    return new Sql("?,".repeat(values.size() - 1) + "?", values);
  }

  public Sql plus(Sql next) {
    return join("", List.of(this, next));
  }

  public Sql plus(String next) {
    return new Sql(text + next, values);
  }

  public Sql and(Sql other) {
    return join(" AND ", List.of(this, other));
  }

  public Sql parenthesised() {
    return new Sql("(" + text + ")", values);
  }
}
