package io.rowsync.source.plan;

import io.rowsync.source.build.DocumentBuilder;
import io.rowsync.source.build.Identity;
import io.rowsync.source.build.KeyFilter;
import io.rowsync.source.build.Root;
import io.rowsync.source.build.Shape;
import io.rowsync.source.config.SourceKeys;
import io.rowsync.source.db.Column;
import io.rowsync.source.db.KeyColumns;
import io.rowsync.source.db.MissingKeyException;
import io.rowsync.source.db.ResultColumn;
import io.rowsync.source.db.SchemaChangedException;
import io.rowsync.source.db.Sql;
import io.rowsync.source.db.Table;
import io.rowsync.source.db.TableName;
import io.rowsync.source.sql.Route;
import io.rowsync.source.sync.Definition;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plans a plain table. */
final class TablePlanner {
  private TablePlanner() {}

  static Definition.Plan plan(Planners planners, String document, TableName name)
      throws SQLException {
    SchemaWatch.Snapshot schema = planners.schemas.newSnapshot();
    Table table = planners.find(name, SourceKeys.INCLUDE, schema);
    if (table.keyProblem().isPresent()) {
      throw new MissingKeyException(
          SourceKeys.INCLUDE,
          table.name()
              + " "
              + table.keyProblem().get()
              + ". Add one, list it in table.exclude.list, or define it under documents with an id.");
    }
    KeyColumns key = KeyColumns.of("t", table.key());
    List<Column> shown =
        table.columns().stream().filter(column -> !column.is(Column.Trait.INVISIBLE)).toList();
    // Usually the key's columns stand together among the others, and need not be read twice.
    int keyCell = Collections.indexOfSubList(shown, table.key());
    String source = table.name().quoted() + " t";
    Sql start =
        Sql.of(
            "SELECT t.*" + (keyCell < 0 ? ", " + key.list() : "") + " FROM " + source + " WHERE ");
    Function<KeyFilter, Sql> select = keys -> start.plus(keys.on(key));

    List<ResultColumn> columns = planners.database.describe(select.apply(KeyFilter.NOTHING));
    List<String> labels = columns.stream().map(ResultColumn::label).toList();
    if (!labels.equals(
        Stream.concat(shown.stream(), keyCell < 0 ? table.key().stream() : Stream.empty())
            .map(Column::name)
            .toList())) {
      throw new SchemaChangedException(table.name() + " changed while it was being described");
    }
    List<Shape.Field> fields =
        IntStream.range(0, shown.size())
            .mapToObj(
                i ->
                    Shape.Field.of(shown.get(i).name(), new Shape.Cell(i, shown.get(i).type()), ""))
            .toList();
    Root root =
        new Root(
            select,
            key,
            source,
            keyCell < 0 ? shown.size() : keyCell,
            DocumentBuilder.Keys.ONE_DOCUMENT_EACH,
            Identity.KEY,
            new Shape(columns, false, fields, List.of()),
            false);
    Capture.Following following =
        planners.capture.follow(
            document, List.of(new TableRead(table, Route.of(table), table.columns(), List.of())));
    return planners.plan(root, following, schema, planners.catalog.estimatedRows(table.name()));
  }
}
