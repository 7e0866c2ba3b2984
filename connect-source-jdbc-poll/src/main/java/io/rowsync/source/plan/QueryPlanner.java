package io.rowsync.source.plan;

import static java.util.stream.Collectors.joining;

import io.rowsync.source.build.DocumentBuilder;
import io.rowsync.source.build.Identity;
import io.rowsync.source.build.KeyFilter;
import io.rowsync.source.build.Root;
import io.rowsync.source.build.Shape;
import io.rowsync.source.config.DocumentSpec;
import io.rowsync.source.config.QuerySpec;
import io.rowsync.source.db.Column;
import io.rowsync.source.db.KeyColumns;
import io.rowsync.source.db.SetupException;
import io.rowsync.source.db.Sql;
import io.rowsync.source.db.SqlType;
import io.rowsync.source.sql.Clauses;
import io.rowsync.source.sql.KeyPushdown;
import io.rowsync.source.sql.LastValue;
import io.rowsync.source.sql.Route;
import io.rowsync.source.sql.Scope;
import io.rowsync.source.sql.SelectParser;
import io.rowsync.source.sql.TableGraph;
import io.rowsync.source.sql.TableUse;
import io.rowsync.source.sql.TableUse.Ref;
import io.rowsync.source.sync.Definition;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;

/** Plans a document that is defined by SQL. */
final class QueryPlanner {
  private static final String ID_COLUMN = "_id";
  private static final String WRAPPED = "__rows";

  /** The server runs an untraced query anew for each page, so those pages are as large as fit. */
  private static final int UNTRACED_PAGE_ROWS = 100_000;

  private final Planners planners;
  private final DocumentSpec spec;
  private final QuerySpec query;
  private final KeyPushdown pushdown = new KeyPushdown();

  QueryPlanner(Planners planners, DocumentSpec spec) {
    this.planners = planners;
    this.spec = spec;
    this.query = spec.query();
  }

  Definition.Plan plan() throws SQLException {
    Select parsed = SelectParser.parse(query.sql(), query.sqlKey());
    TableGraph graph = new TableGraph();
    Scope scope =
        analyse(
            graph,
            parsed instanceof PlainSelect plain ? plain : SelectParser.wrap(parsed, WRAPPED));
    Set<Ref> tracked = LastValue.remove(graph);
    if (!Clauses.isLimited(scope.select())) {
      scope.select().setOrderByElements(null);
    }
    Optional<String> obstacle = KeyPushdown.obstacle(scope);
    return obstacle.isPresent()
        ? untraced(scope.select(), obstacle.get())
        : traced(graph, scope, tracked);
  }

  private Definition.Plan traced(TableGraph graph, Scope scope, Set<Ref> tracked)
      throws SQLException {
    TableUse main = scope.firstTable().orElseThrow();
    KeyColumns key = main.key();
    pushdown.restrictSubqueries(scope, graph.routesFrom(main));
    pushdown.restrict(scope.select(), keys -> keys.on(key));
    Level level = level(graph, scope);
    Root root =
        root(
            level,
            scope,
            key,
            main.asInFrom(),
            DocumentBuilder.Keys.ANY_DOCUMENTS,
            idColumns(level));

    Map<TableUse, Route> routes = graph.routesFrom(main);
    List<TableRead> reads = new ArrayList<>();
    for (TableUse use : graph.uses()) {
      List<Column> named =
          tracked.stream().filter(ref -> ref.use().equals(use)).map(Ref::column).toList();
      reads.add(new TableRead(use.table(), routes.get(use), graph.columnsRead(use), named));
    }
    Capture.Following following = planners.capture.follow(spec.name(), reads);
    if (graph.hasUnseenSources()) {
      following =
          following.withUnseen(
              "What a WITH, a UNION or a bracketed join reads is followed by the sweep alone.");
    }
    return planners.plan(
        root,
        planners.config.batchRows(),
        following,
        planners.catalog.estimatedRows(main.table().name()));
  }

  /** Treats the query's result as a table whose key is the id. */
  private Definition.Plan untraced(PlainSelect select, String reason) throws SQLException {
    TableGraph graph = new TableGraph();
    Scope scope = analyse(graph, SelectParser.wrap(select, WRAPPED));
    String source = scope.select().getFromItem().toString();
    Level level =
        new Level(
            planners,
            graph,
            query,
            scope,
            pushdown
                .compile(scope.select(), query.sqlKey())
                .apply(KeyFilter.NOTHING)
                .plus(" WHERE 1=0"));
    List<String> idColumns = idColumns(level);
    List<Column> columns = new ArrayList<>();
    for (String label :
        idColumns.isEmpty() ? selectedKey(graph, scope, level, reason) : idColumns) {
      columns.add(keyColumn(level, scope, label));
    }
    KeyColumns key = KeyColumns.of(WRAPPED, columns);
    // A NULL is in no range, so it is asked for, to be refused rather than passed over.
    String orNull =
        key.expressions().stream().map(column -> " OR " + column + " IS NULL").collect(joining());
    pushdown.restrict(scope.select(), keys -> keys.on(key).plus(orNull));
    Root root = root(level, scope, key, source, DocumentBuilder.Keys.NOT_CHEAPER, idColumns);
    return planners.plan(root, UNTRACED_PAGE_ROWS, Capture.Following.bySweepAlone(reason), 0);
  }

  private Root root(
      Level level,
      Scope scope,
      KeyColumns key,
      String keySource,
      DocumentBuilder.Keys keys,
      List<String> idColumns)
      throws SQLException {
    int keyCell =
        key.expressions().stream()
            .map(column -> level.add(Clauses.verbatim(column)))
            .toList()
            .get(0);
    // NOW() and DATE_FORMAT must mean what they do in the user's own client. Keys are read in
    // UTC, though, so a TIMESTAMP among them keeps the whole query there.
    boolean inServerZone =
        key.columns().stream().noneMatch(column -> column.type() == SqlType.TIMESTAMP);
    Identity identity = identity(level, idColumns);
    List<String> taken = identity.join() == null ? List.of() : List.of(identity.join().field());
    List<Shape.Field> fields = level.fields(ID_COLUMN::equalsIgnoreCase, taken, inServerZone);
    List<Shape.Nested> nested = level.nested(inServerZone);
    Function<KeyFilter, Sql> select = pushdown.compile(scope.select(), query.sqlKey());
    Shape shape = new Shape(level.describe(select.apply(KeyFilter.NOTHING)), fields, nested);
    return new Root(select, key, keySource, keyCell, keys, identity, shape, inServerZone);
  }

  private Identity identity(Level level, List<String> idColumns) {
    List<Shape.Cell> id =
        idColumns.stream().map(name -> level.cell(name, query.prefix() + "id")).toList();
    DocumentSpec.Join join = spec.join();
    if (join == null) {
      return new Identity("", id, null);
    }
    Shape.Cell parent =
        join.parentColumn() == null
            ? null
            : level.cell(join.parentColumn(), query.prefix() + "join.parent");
    // Parents and children share an index, where their tables' keys would collide.
    return new Identity(
        parent == null ? "" : join.name() + ":",
        id,
        new Identity.Join(join.field(), join.name(), join.parentName(), parent));
  }

  private List<String> idColumns(Level level) {
    return spec.idColumns().isEmpty() && level.shownCell(ID_COLUMN).isPresent()
        ? List.of(ID_COLUMN)
        : spec.idColumns();
  }

  /** The result columns that show the first table's key. */
  private List<String> selectedKey(TableGraph graph, Scope scope, Level level, String reason) {
    List<String> labels = new ArrayList<>();
    List<Ref> key =
        graph.uses().stream()
            .limit(1)
            .flatMap(use -> use.table().key().stream().map(column -> new Ref(use, column)))
            .toList();
    for (Ref column : key) {
      level.labels().stream()
          .filter(
              label ->
                  scope.output(label).flatMap(scope::resolve).filter(column::equals).isPresent())
          .findFirst()
          .ifPresent(labels::add);
    }
    if (key.isEmpty() || labels.size() < key.size()) {
      throw new SetupException(
          query.prefix() + "id",
          "The query has no key of its own, because "
              + reason
              + ". List the columns that make its id, or call one _id.");
    }
    return labels;
  }

  private Column keyColumn(Level level, Scope scope, String label) {
    SqlType type = level.cell(label, query.prefix() + "id").type();
    if (!type.canBeKey()) {
      throw new SetupException(
          query.prefix() + "id", "The " + type + " column " + label + " cannot be part of an id.");
    }
    List<String> labels =
        scope
            .output(label)
            .flatMap(scope::resolve)
            .map(ref -> ref.column().labels())
            .orElse(List.of());
    return new Column(label, type, labels, Set.of());
  }

  private Scope analyse(TableGraph graph, PlainSelect select) throws SQLException {
    return graph.add(
        select, table -> planners.find(table, query.sqlKey()), parameter -> Optional.empty());
  }

  private Level level(TableGraph graph, Scope scope) throws SQLException {
    return new Level(
        planners,
        graph,
        query,
        scope,
        pushdown.compile(scope.select(), query.sqlKey()).apply(KeyFilter.NOTHING));
  }
}
