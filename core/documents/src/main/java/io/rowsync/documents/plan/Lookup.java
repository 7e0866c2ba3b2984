package io.rowsync.documents.plan;

import io.rowsync.database.Catalog;
import io.rowsync.database.Database;
import io.rowsync.database.SetupException;
import io.rowsync.database.SqlType;
import io.rowsync.documents.build.BatchTooLargeException;
import io.rowsync.documents.build.MemoryBudget;
import io.rowsync.documents.build.RowTree;
import io.rowsync.documents.build.RowTreeWriter;
import io.rowsync.documents.build.Shape;
import io.rowsync.documents.spec.QuerySpec;
import io.rowsync.documents.sql.TableUse.Ref;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A nested query on its own, given its parameters by the caller. It runs in whatever time zone its
 * session has.
 *
 * @param parameters the names in the query, in the order in which it takes their values
 * @param schema a struct whose one field holds the rows
 */
public record Lookup(List<String> parameters, Schema schema, Shape.Nested nested) {

  public static Lookup plan(Database database, QuerySpec.Nested spec) throws SQLException {
    List<String> names = new ArrayList<>();
    NestedPlanner.Parent caller =
        new NestedPlanner.Parent() {
          @Override
          public Shape.Cell cell(String parameter, String configKey) {
            names.add(parameter);
            // Text makes the server do all comparing, which suits a value of any type.
            return new Shape.Cell(names.size() - 1, SqlType.STRING);
          }

          @Override
          public Optional<Ref> column(String parameter) {
            return Optional.empty();
          }
        };
    Analysis analysis = new Analysis(database, new TableFinder(new Catalog(database))::find);
    Shape.Nested nested =
        new NestedPlanner(analysis, database.syntax().hidesZoneOfInstants()).plan(spec, caller);
    Schema schema = new Shape(List.of(), false, List.of(), List.of(nested)).schema().build();
    return new Lookup(names, schema, nested);
  }

  /** The rows for some values, as a JSON object of the {@link #schema}. */
  public byte[] fetch(Database database, List<Object> values, @Nullable ZoneId dateTimeZone)
      throws SQLException {
    List<Object> bound =
        values.stream()
            .map(
                value ->
                    value instanceof Instant instant ? database.syntax().instant(instant) : value)
            .toList();
    MemoryBudget budget = new MemoryBudget(MemoryBudget.LARGEST_DOCUMENT_BYTES);
    try {
      List<RowTree> rows =
          RowTree.read(database, nested.query().select(List.of(bound)), nested.shape(), budget);
      return new RowTreeWriter(database.newValueWriter(dateTimeZone)).write(nested, rows);
    } catch (BatchTooLargeException e) {
      throw new SetupException(
          "query", "The rows for one record cannot be read. " + e.getMessage());
    }
  }
}
