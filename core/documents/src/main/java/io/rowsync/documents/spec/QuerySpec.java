package io.rowsync.documents.spec;

import java.util.List;
import java.util.Map;

/**
 * A query with its field rules and nested queries, as configured.
 *
 * @param prefix its keys' common start, such as {@code documents.order.nested.lines.}
 * @param sqlKey the key that gave the SQL
 */
public record QuerySpec(
    String prefix,
    String sqlKey,
    String sql,
    Map<String, FieldRule> fields,
    List<ReadOption> options,
    List<Nested> nested) {

  /** A field that holds another query's rows. */
  public record Nested(String name, boolean single, NestedAs as, QuerySpec query) {}
}
