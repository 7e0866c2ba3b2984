package io.rowsync.documents.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.rowsync.database.Row;
import io.rowsync.database.SetupException;
import io.rowsync.database.Sql;
import io.rowsync.database.SqlErrors;
import io.rowsync.database.SqlType;
import io.rowsync.database.Vectors;
import io.rowsync.documents.spec.QuerySpec;
import io.rowsync.documents.sql.TableUse.Ref;
import io.rowsync.documents.sql.Template;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Finds out how many numbers the vectors of a result column have, which a mapping must say. */
record Dimensions(Analysis analysis, QuerySpec query, SqlType type) {
  private static final int SAMPLED_ROWS = 20;

  /**
   * What the column's type says, or else what most of its first values have. Those of the result
   * come first, since a table may hold the vectors of several models.
   */
  int of(String label, Optional<Ref> column) throws SQLException {
    if (column.isPresent() && column.get().column().dimensions() > 0) {
      return column.get().column().dimensions();
    }
    List<Row> sample = sampleOfResult(label);
    if (sample.isEmpty() && column.isPresent()) {
      sample = sample(column.get().column().name(), column.get().use().table().name().quoted());
    }
    return sample.stream()
        .map(row -> Vectors.dimensions(type, requireNonNull(row.bytes(0))))
        .filter(dimensions -> dimensions > 0)
        .collect(groupingBy(dimensions -> dimensions, TreeMap::new, counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.comparingByValue())
        .orElseThrow(
            () ->
                new SetupException(
                    query.prefix() + "fields." + label,
                    "No row shows how many numbers "
                        + label
                        + " has. Give them, as in vector:384."))
        .getKey();
  }

  private List<Row> sampleOfResult(String label) throws SQLException {
    Template select = Template.of(analysis.parse(query));
    try {
      return select.names().isEmpty()
          ? sample(label, "(" + select.texts().get(0) + ")")
          : List.of();
    } catch (SQLException e) {
      if (SqlErrors.isTransient(e)) {
        throw e;
      }
      // Not every query can be a subquery: two of its columns may have one name.
      return List.of();
    }
  }

  private List<Row> sample(String column, String from) throws SQLException {
    return analysis.database.rows(
        Sql.of(
            "SELECT s.%1$s FROM %2$s s WHERE s.%1$s IS NOT NULL".formatted(Sql.quote(column), from)
                + analysis.database.syntax().limit(0, SAMPLED_ROWS)));
  }
}
