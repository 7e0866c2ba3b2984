package io.rowsync.elasticsearch;

import co.elastic.clients.elasticsearch._types.FieldValue;
import co.elastic.clients.elasticsearch._types.SortOptions;
import co.elastic.clients.elasticsearch._types.SortOrder;
import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import co.elastic.clients.json.JsonData;
import java.util.Collection;
import java.util.List;

/** Short forms of the typed queries and sorts that Rowsync makes itself. */
public final class Queries {
  private Queries() {}

  public static Query allOf(Query... conditions) {
    return Query.of(q -> q.bool(bool -> bool.filter(List.of(conditions))));
  }

  public static Query noneOf(List<Query> conditions) {
    return Query.of(q -> q.bool(bool -> bool.mustNot(conditions)));
  }

  public static Query isOneOf(String field, Collection<?> values) {
    List<FieldValue> terms =
        values.stream().map(value -> FieldValue.of(JsonData.of(value))).toList();
    return Query.of(q -> q.terms(t -> t.field(field).terms(all -> all.value(terms))));
  }

  /** Both ends are included. */
  public static Query isBetween(String field, long least, long most) {
    return Query.of(q -> q.range(r -> r.longNumber(n -> n.field(field).gte(least).lte(most))));
  }

  public static SortOptions ascending(String field) {
    return SortOptions.of(sort -> sort.field(f -> f.field(field).order(SortOrder.Asc)));
  }
}
