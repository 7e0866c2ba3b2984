package io.rowsync.source.sql;

import static java.util.Objects.requireNonNull;

import io.rowsync.source.build.KeyFilter;
import io.rowsync.source.db.KeyColumns;
import io.rowsync.source.db.SetupException;
import io.rowsync.source.db.Sql;
import io.rowsync.source.sql.Scope.Source;
import io.rowsync.source.sql.TableUse.Ref;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.PlainSelect;

/**
 * Restricts a query to a batch of its main table's keys. The keys also go into grouped subqueries,
 * which the server would otherwise compute in full for every batch.
 */
public final class KeyPushdown {
  private final Map<String, Function<KeyFilter, Sql>> slots = new HashMap<>();

  /** Why a query cannot be restricted by its first table's key; empty if it can. */
  public static Optional<String> obstacle(Scope scope) {
    PlainSelect select = scope.select();
    TableUse main = scope.firstTable().orElse(null);
    if (main == null) {
      return Optional.of("it does not start from a table");
    }
    if (main.table().keyProblem().isPresent()) {
      return Optional.of(main.table().name() + " " + main.table().keyProblem().get());
    }
    if (Clauses.looksAcrossRows(select)
        || Clauses.joins(select).stream().anyMatch(join -> join.isRight() || join.isFull())) {
      return Optional.of("it has a LIMIT, a window function, a ROLLUP or a RIGHT JOIN");
    }
    List<Ref> key = main.table().key().stream().map(column -> new Ref(main, column)).toList();
    if (Clauses.isGrouped(select) && !scope.groupedColumns().containsAll(key)) {
      return Optional.of("it is not grouped by the key of " + main.table().name());
    }
    if (select.getDistinct() != null
        && !select.getSelectItems().stream()
            .flatMap(item -> scope.resolve(item.getExpression()).stream())
            .toList()
            .containsAll(key)) {
      return Optional.of("its DISTINCT does not name the key of " + main.table().name());
    }
    return Optional.empty();
  }

  /** Adds a condition that is made anew for each batch. */
  public void restrict(PlainSelect select, Function<KeyFilter, Sql> condition) {
    String name = "__keys" + slots.size();
    slots.put(name, condition);
    Clauses.addCondition(select, Template.slot(name));
  }

  public void restrictSubqueries(Scope scope, Map<TableUse, Route> routes) {
    List<Join> joins = Clauses.joins(scope.select());
    for (int i = 0; i < joins.size(); i++) {
      Source joined = scope.sources.get(i + 1);
      Scope inner = joined.inner();
      if (inner == null || Clauses.looksAcrossRows(inner.select())) {
        continue;
      }
      for (Column column : joins.get(i).getUsingColumns()) {
        String name = Clauses.unquote(column.getColumnName());
        scope
            .input(name)
            .ifPresent(outer -> push(outer, joined.spell(name), scope, joined, routes));
      }
      List<Expression> conditions = new ArrayList<>(Clauses.conjuncts(scope.select().getWhere()));
      joins.get(i).getOnExpressions().forEach(on -> conditions.addAll(Clauses.conjuncts(on)));
      for (Expression condition : conditions) {
        if (condition instanceof EqualsTo equality) {
          push(equality.getLeftExpression(), equality.getRightExpression(), scope, joined, routes);
          push(equality.getRightExpression(), equality.getLeftExpression(), scope, joined, routes);
        }
      }
    }
  }

  /** The restricted query. Call it once no more is added to the statement. */
  public Function<KeyFilter, Sql> compile(PlainSelect select, String configKey) {
    Template template = Template.of(select);
    for (String name : template.names()) {
      if (!slots.containsKey(name)) {
        throw new SetupException(
            configKey,
            "The parameter :"
                + name
                + " has no value. Only nested queries take parameters, and :sql_last_value belongs in WHERE.");
      }
    }
    return keys -> template.fill(name -> requireNonNull(slots.get(name)).apply(keys));
  }

  private void push(
      Expression outerSide,
      Expression innerSide,
      Scope scope,
      Source joined,
      Map<TableUse, Route> routes) {
    Scope inner = requireNonNull(joined.inner());
    if (!(innerSide instanceof Column label)
        || scope.sourceOf(label).filter(joined::equals).isEmpty()
        || !(outerSide instanceof Column other)
        || scope.sourceOf(other).map(Source::use).isEmpty()) {
      return;
    }
    Expression column = inner.output(Clauses.unquote(label.getColumnName())).orElse(null);
    Ref target = column == null ? null : inner.resolve(column).orElse(null);
    Ref value = scope.resolve(outerSide).orElse(null);
    Route route = value == null ? null : routes.get(value.use());
    if (column == null || target == null || value == null || route == null) {
      return;
    }
    boolean grouped = Clauses.isGrouped(inner.select());
    // The server merges an ungrouped subquery into the join by itself.
    if (grouped ? inner.groupedColumns().contains(target) : inner.select().getDistinct() != null) {
      restrict(inner.select(), condition(column.toString(), target, value, route));
    }
  }

  private static Function<KeyFilter, Sql> condition(
      String column, Ref target, Ref value, Route route) {
    if (route.hops().isEmpty()
        && value.use().table().key().equals(List.of(value.column()))
        && value.column().type().isInteger()
        && target.column().type().isInteger()) {
      KeyColumns sameAsKey = new KeyColumns(List.of(value.column()), List.of(column));
      return keys -> keys.on(sameAsKey);
    }
    String start =
        column
            + " IN (SELECT "
            + Route.alias(route.hops().size())
            + "."
            + Sql.quote(value.column().name())
            + " FROM "
            + route.outward()
            + " WHERE ";
    return keys -> Sql.of(start).plus(keys.on(route.key(0))).plus(")");
  }
}
