package io.rowsync.source.plan;

import io.rowsync.plugin.Nearest;
import io.rowsync.source.build.ChildQuery;
import io.rowsync.source.build.Shape;
import io.rowsync.source.build.Shape.Cell;
import io.rowsync.source.config.FieldRule;
import io.rowsync.source.config.QuerySpec;
import io.rowsync.source.db.ResultColumn;
import io.rowsync.source.db.SetupException;
import io.rowsync.source.db.Sql;
import io.rowsync.source.db.SqlErrors;
import io.rowsync.source.db.SqlType;
import io.rowsync.source.sql.ChildQueries;
import io.rowsync.source.sql.Clauses;
import io.rowsync.source.sql.Scope;
import io.rowsync.source.sql.SelectParser;
import io.rowsync.source.sql.TableGraph;
import io.rowsync.source.sql.Template;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.statement.select.PlainSelect;

/** One query of a document while it is planned: its result columns, and the ones added to them. */
final class Level {
  private final Planners planners;
  private final TableGraph graph;
  private final QuerySpec spec;
  private final Scope scope;
  private final List<ResultColumn> shown;
  private int width;

  /** The probe is the query as written, made to return no rows. */
  Level(Planners planners, TableGraph graph, QuerySpec spec, Scope scope, Sql probe)
      throws SQLException {
    this.planners = planners;
    this.graph = graph;
    this.spec = spec;
    this.scope = scope;
    this.shown = describe(probe);
    this.width = shown.size();
  }

  List<String> labels() {
    return shown.stream().map(ResultColumn::label).toList();
  }

  /** Adds a column that no field shows, and gives its cell's index. */
  int add(Expression expression) {
    Clauses.addColumn(scope.select(), expression);
    return width++;
  }

  Optional<Cell> shownCell(String label) {
    return IntStream.range(0, shown.size())
        .filter(i -> shown.get(i).label().equalsIgnoreCase(label))
        .mapToObj(this::cell)
        .findFirst();
  }

  /** A result column, or else a table's column that the query does not select. */
  Cell cell(String name, String configKey) {
    return shownCell(name)
        .or(
            () ->
                scope.select().getDistinct() != null
                    ? Optional.empty()
                    : scope
                        .input(name)
                        .flatMap(
                            column ->
                                scope
                                    .resolve(column)
                                    .map(ref -> new Cell(add(column), ref.column().type()))))
        .orElseThrow(() -> unknownColumn(name, configKey));
  }

  List<ResultColumn> describe(Sql probe) throws SQLException {
    try {
      return planners.database.describe(probe);
    } catch (SQLException e) {
      if (SqlErrors.isPassing(e)) {
        throw e;
      }
      List<String> known =
          graph.uses().stream().flatMap(use -> use.table().columnNames().stream()).toList();
      throw new SetupException(
          spec.sqlKey(),
          SqlErrors.describe(e)
              + "."
              + SqlErrors.unknownColumn(e).map(name -> Nearest.hint(name, known)).orElse(""));
    }
  }

  /**
   * The fields that show the result columns.
   *
   * @param taken names that other fields have
   * @param inServerZone whether the query will run in the server's time zone and not in UTC
   */
  List<Shape.Field> fields(
      Predicate<String> leftOut, Collection<String> taken, boolean inServerZone) {
    for (String name : spec.fields().keySet()) {
      if (shownCell(name).isEmpty()) {
        throw unknownColumn(name, spec.prefix() + "fields." + name);
      }
    }
    Set<String> names = new HashSet<>(taken);
    spec.nested().forEach(nested -> names.add(nested.name()));
    List<Shape.Field> fields = new ArrayList<>();
    for (int i = 0; i < shown.size(); i++) {
      String label = shown.get(i).label();
      FieldRule rule = spec.fields().get(label);
      if (leftOut.test(label) || (rule != null && rule.kind() == FieldRule.Kind.SKIP)) {
        continue;
      }
      if (!names.add(label)) {
        throw new SetupException(
            spec.sqlKey(),
            "Two fields are called " + label + ". List the columns, and rename one with AS.");
      }
      fields.add(
          rule == null
              ? Shape.Field.of(label, inServerZone ? asInstant(i) : cell(i), "")
              : ruled(i, rule));
    }
    return fields;
  }

  /** Plans the nested queries, which may add columns to this one. */
  List<Shape.Nested> nested(boolean inServerZone) throws SQLException {
    List<Shape.Nested> planned = new ArrayList<>();
    for (QuerySpec.Nested nested : spec.nested()) {
      planned.add(nested(nested, inServerZone));
    }
    return planned;
  }

  private Shape.Nested nested(QuerySpec.Nested nested, boolean inServerZone) throws SQLException {
    QuerySpec child = nested.query();
    PlainSelect select = ChildQueries.plain(SelectParser.parse(child.sql(), child.sqlKey()));
    Template asWritten = Template.of(select);
    Map<String, SqlType> types = new LinkedHashMap<>();
    List<Cell> parameters = new ArrayList<>();
    for (String name : new LinkedHashSet<>(asWritten.names())) {
      Cell cell = cell(name, child.sqlKey());
      parameters.add(cell);
      types.put(name, cell.type());
    }
    Scope childScope =
        graph.add(
            select,
            table -> planners.find(table, child.sqlKey()),
            name -> scope.output(name).or(() -> scope.input(name)).flatMap(scope::resolve));
    Level level =
        new Level(
            planners, graph, child, childScope, asWritten.fill(name -> Sql.of("?", Sql.NULL)));
    List<Shape.Field> fields = level.fields(label -> false, List.of(), inServerZone);
    List<Shape.Nested> deeper = level.nested(inServerZone);
    ChildQuery query = ChildQueries.batch(childScope, types, level.shown.size(), level.width);
    List<ResultColumn> columns =
        level.describe(query.select(List.of(Collections.nCopies(parameters.size(), Sql.NULL))));
    return new Shape.Nested(
        nested.name(), nested.single(), parameters, query, new Shape(columns, fields, deeper));
  }

  /** The catalogue knows more than the driver: ENUM, SET, POINT and MariaDB's JSON. */
  private Cell cell(int index) {
    ResultColumn column = shown.get(index);
    Optional<Expression> expression = scope.output(column.label());
    if (column.type() == SqlType.GEOMETRY
        && expression
            .filter(
                e ->
                    e instanceof net.sf.jsqlparser.expression.Function call
                        && "point".equalsIgnoreCase(call.getName()))
            .isPresent()) {
      return new Cell(index, SqlType.POINT);
    }
    return new Cell(
        index,
        expression.flatMap(scope::resolve).map(ref -> ref.column().type()).orElse(column.type()));
  }

  /** A TIMESTAMP's text is in the session's zone, so its instant is read beside it. */
  private Cell asInstant(int index) {
    Cell cell = cell(index);
    if (cell.type() != SqlType.TIMESTAMP) {
      return cell;
    }
    String label = shown.get(index).label();
    Expression value =
        scope
            .output(label)
            .orElseThrow(
                () -> new SetupException(spec.sqlKey(), "Name the column " + label + " with AS."));
    return new Cell(
        add(new net.sf.jsqlparser.expression.Function("UNIX_TIMESTAMP", value)),
        SqlType.EPOCH_SECONDS);
  }

  private Shape.Field ruled(int index, FieldRule rule) {
    SqlType type =
        switch (rule.kind()) {
          case OBJECT -> SqlType.JSON;
          case GEO_POINT -> cell(index).type().isGeometry() ? SqlType.POINT : SqlType.LAT_LON;
          case ARRAY, SKIP -> SqlType.STRING;
        };
    return Shape.Field.of(shown.get(index).label(), new Cell(index, type), rule.separator());
  }

  private SetupException unknownColumn(String name, String configKey) {
    return new SetupException(
        configKey, spec.sqlKey() + " has no column " + name + "." + Nearest.hint(name, labels()));
  }
}
