package io.rowsync.documents.sql;

import io.rowsync.database.Row;
import io.rowsync.database.Sql;
import io.rowsync.documents.build.ChildQuery;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** For any query: a copy for each parent under UNION ALL, so the server does all comparing. */
record OnePartEach(Template template, List<String> parameters, int parentCell)
    implements ChildQuery {
  @Override
  public int mostParents() {
    return 200;
  }

  @Override
  public Sql select(List<List<Object>> parents) {
    return Sql.join(
        " UNION ALL ",
        IntStream.range(0, parents.size()).mapToObj(i -> part(i, parents.get(i))).toList());
  }

  private Sql part(int parent, List<Object> values) {
    return template
        .fill(
            name ->
                Sql.parameter(
                    name.equals(ChildQueries.PARENTS)
                        ? parent
                        : values.get(parameters.indexOf(name))))
        .parenthesised();
  }

  @Override
  public ToIntFunction<Row> parentOf(List<List<Object>> parents) {
    return row -> Integer.parseInt(row.text(parentCell));
  }
}
