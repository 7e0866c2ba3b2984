package io.rowsync.documents.sql;

import static java.util.Objects.requireNonNull;

import io.rowsync.database.Parameter;
import io.rowsync.database.Row;
import io.rowsync.database.Sql;
import io.rowsync.database.SqlType;
import io.rowsync.database.Syntax;
import io.rowsync.database.Values;
import io.rowsync.documents.build.ChildQuery;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/** For {@code column = :parameter} on integers, where Java and the server agree on equality. */
record ByIntegerColumn(Template template, int parentCell) implements ChildQuery {
  @Override
  public int mostParents() {
    // The list is bound once for each grouped subquery too, and PostgreSQL binds the fewest.
    return Math.min(10_000, Syntax.MOST_VALUES_ANYWHERE / template.names().size());
  }

  @Override
  public Sql select(List<List<Object>> parents) {
    Sql list = Sql.list(parents.stream().map(values -> values.get(0)).toList());
    return template.fill(name -> list);
  }

  @Override
  public ToIntFunction<Row> parentOf(List<List<Object>> parents) {
    Map<String, Integer> byValue = new HashMap<>();
    for (int i = 0; i < parents.size(); i++) {
      byValue.put(String.valueOf(((Parameter) parents.get(i).get(0)).text()), i);
    }
    return row ->
        requireNonNull(
            byValue.get(Values.text(SqlType.INTEGER, requireNonNull(row.bytes(parentCell)))));
  }
}
