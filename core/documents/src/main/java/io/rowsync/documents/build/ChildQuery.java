package io.rowsync.documents.build;

import io.rowsync.database.Row;
import io.rowsync.database.Sql;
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
