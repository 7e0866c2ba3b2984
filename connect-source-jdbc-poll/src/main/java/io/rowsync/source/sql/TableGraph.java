package io.rowsync.source.sql;

import static java.util.Objects.requireNonNull;

import io.rowsync.source.db.Sql;
import io.rowsync.source.db.Table;
import io.rowsync.source.db.TableName;
import io.rowsync.source.sql.Route.Link;
import io.rowsync.source.sql.Scope.Source;
import io.rowsync.source.sql.TableUse.Ref;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.JdbcNamedParameter;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.WithItem;
import org.jspecify.annotations.Nullable;

/** Every table that a definition's queries read, and the equalities that link them. */
public final class TableGraph {
  /** Describes a table that a query names; the database is empty if it names none. */
  @FunctionalInterface
  public interface Tables {
    Table describe(TableName name) throws SQLException;
  }

  /** What the names in a statement mean beyond its own FROM. */
  private record Context(
      Tables tables, Map<String, Select> withQueries, Function<String, Optional<Ref>> parameters) {}

  private final List<TableUse> uses = new ArrayList<>();
  private final List<Link> links = new ArrayList<>();
  private final List<Scope> scopes = new ArrayList<>();

  /**
   * Adds a query.
   *
   * @param parameters the parent's column that a {@code :name} stands for
   */
  public Scope add(PlainSelect select, Tables tables, Function<String, Optional<Ref>> parameters)
      throws SQLException {
    return requireNonNull(add(select, null, new Context(tables, Map.of(), parameters)));
  }

  public List<TableUse> uses() {
    return uses;
  }

  /** The columns of a table that its query may read. Ask once the queries are complete. */
  public List<io.rowsync.source.db.Column> columnsRead(TableUse use) {
    return scopes.stream()
        .flatMap(
            scope ->
                scope.sources.stream()
                    .filter(source -> use.equals(source.use()))
                    .flatMap(source -> ReadColumns.of(scope, source, use.table()).stream()))
        .toList();
  }

  /** The shortest route to each table that has one. */
  public Map<TableUse, Route> routesFrom(TableUse main) {
    Map<TableUse, Route> routes =
        new LinkedHashMap<>(Map.of(main, new Route(List.of(main), List.of())));
    for (Deque<Route> open = new ArrayDeque<>(routes.values()); !open.isEmpty(); ) {
      Route route = open.remove();
      links.stream()
          .filter(
              link -> link.from().use().equals(route.end()) && !routes.containsKey(link.to().use()))
          .distinct()
          .collect(
              Collectors.groupingBy(
                  link -> link.to().use(), LinkedHashMap::new, Collectors.toList()))
          .forEach(
              (next, hop) -> {
                Route longer = route.then(next, hop);
                routes.put(next, longer);
                open.add(longer);
              });
    }
    return routes;
  }

  /** Whether some item of a FROM was not looked into, so that it may read other tables. */
  public boolean hasUnseenSources() {
    return scopes.stream()
        .flatMap(scope -> scope.sources.stream())
        .anyMatch(source -> source.use() == null && source.inner() == null);
  }

  List<Scope> scopes() {
    return scopes;
  }

  private @Nullable Scope add(Select statement, @Nullable Scope outer, Context given)
      throws SQLException {
    Context context = withQueries(statement, given);
    if (statement instanceof ParenthesedSelect parenthesed) {
      return add(parenthesed.getSelect(), outer, context);
    }
    if (statement instanceof SetOperationList union) {
      for (Select branch : union.getSelects()) {
        add(branch, outer, context);
      }
    }
    if (!(statement instanceof PlainSelect select)) {
      return null;
    }
    Scope scope = new Scope(select, outer);
    scopes.add(scope);
    if (select.getFromItem() != null) {
      scope.sources.add(source(select.getFromItem(), scope, context));
    }
    for (Join join : Clauses.joins(select)) {
      Source joined = source(join.getFromItem(), scope, context);
      linkByName(join, scope, joined);
      scope.sources.add(joined);
      Predicate<Source> constrained =
          join.isRight()
              ? source -> false
              : join.isLeft() ? joined::equals : scope.sources::contains;
      join.getOnExpressions().forEach(on -> link(on, scope, constrained, context));
    }
    link(select.getWhere(), scope, scope.sources::contains, context);
    addSubqueries(scope, context);
    return scope;
  }

  private static Context withQueries(Select statement, Context context) {
    if (statement.getWithItemsList() == null) {
      return context;
    }
    Map<String, Select> named = new HashMap<>(context.withQueries());
    for (WithItem<?> item : statement.getWithItemsList()) {
      named.put(Clauses.unquote(item.getAliasName()).toLowerCase(Locale.ROOT), item.getSelect());
    }
    return new Context(context.tables(), named, context.parameters());
  }

  private Source source(FromItem item, Scope scope, Context context) throws SQLException {
    String alias = item.getAlias() == null ? "" : Clauses.unquote(item.getAlias().getName());
    if (item instanceof Select subquery) {
      return new Source(alias, null, add(subquery, scope, context));
    }
    if (!(item instanceof net.sf.jsqlparser.schema.Table table)
        || table.getName().equalsIgnoreCase("dual")) {
      return new Source(alias, null, null);
    }
    String name = Clauses.unquote(table.getName());
    String called = alias.isEmpty() ? name : alias;
    if (table.getSchemaName() == null
        && context.withQueries().containsKey(name.toLowerCase(Locale.ROOT))) {
      // A WITH query is shared by its uses and may use itself, so it is not looked into.
      return new Source(called, null, null);
    }
    String database = table.getSchemaName() == null ? "" : Clauses.unquote(table.getSchemaName());
    TableUse use =
        new TableUse(context.tables().describe(new TableName(database, name)), Sql.quote(called));
    uses.add(use);
    return new Source(called, use, null);
  }

  /** USING and NATURAL. */
  private void linkByName(Join join, Scope scope, Source joined) {
    List<String> names =
        join.isNatural() && joined.use() != null
            ? joined.use().table().columnNames()
            : join.getUsingColumns().stream()
                .map(column -> Clauses.unquote(column.getColumnName()))
                .toList();
    if (!join.isRight()) {
      names.forEach(
          name -> addLink(scope.input(name).flatMap(scope::resolve), joined.column(name)));
    }
  }

  /** Links each equality's sides, towards those whose rows it can rule out. */
  private void link(
      @Nullable Expression condition, Scope scope, Predicate<Source> constrained, Context context) {
    for (Expression conjunct : Clauses.conjuncts(condition)) {
      if (conjunct instanceof EqualsTo equality) {
        linkTowards(
            equality.getLeftExpression(),
            equality.getRightExpression(),
            scope,
            constrained,
            context);
        linkTowards(
            equality.getRightExpression(),
            equality.getLeftExpression(),
            scope,
            constrained,
            context);
      }
    }
  }

  private void linkTowards(
      Expression from, Expression to, Scope scope, Predicate<Source> constrained, Context context) {
    if (to instanceof Column column && scope.sourceOf(column).filter(constrained).isPresent()) {
      addLink(
          from instanceof JdbcNamedParameter parameter
              ? context.parameters().apply(parameter.getName())
              : scope.resolve(from),
          scope.resolve(to));
    }
  }

  private void addSubqueries(Scope scope, Context context) throws SQLException {
    Parts parts = Parts.of(Clauses.expressions(scope.select()));
    for (Select subquery : parts.subqueries) {
      Scope inner = add(subquery, scope, context);
      Expression operand = parts.inOperands.get(subquery);
      if (inner != null && operand != null) {
        addLink(
            scope.resolve(operand), inner.resolve(inner.select().getSelectItem(0).getExpression()));
      }
    }
  }

  private void addLink(Optional<Ref> from, Optional<Ref> to) {
    if (from.isPresent() && to.isPresent()) {
      links.add(new Link(from.get(), to.get()));
    }
  }
}
