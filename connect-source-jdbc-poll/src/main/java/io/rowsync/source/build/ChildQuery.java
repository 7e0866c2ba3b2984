package io.rowsync.source.build;

import io.rowsync.source.db.Row;
import io.rowsync.source.db.Sql;
import java.util.List;
import java.util.function.ToIntFunction;

/** Reads the nested rows of many parents with one statement. */
public interface ChildQuery {
  /** How many parents one statement may serve. */
  int mostParents();

  /** The rows for each list of parameters, in the query's order within each. */
  Sql select(List<List<Object>> parents);

  /** Finds which of the parents a row of that statement belongs to. */
  ToIntFunction<Row> parentOf(List<List<Object>> parents);
}
