package io.rowsync.documents.sql;

import io.rowsync.database.Sql;
import io.rowsync.documents.sql.Scope.Joined;
import io.rowsync.documents.sql.Scope.Source;
import io.rowsync.documents.sql.TableUse.Ref;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.PlainSelect;

/**
 * A grouped subquery that is joined by a column that it groups by. The server would compute all its
 * groups for every batch, unless it is told which ones the batch can meet.
 *
 * @param column the grouping column, as the subquery spells it
 * @param outer the column that it is joined to
 * @param route leads from the table that the batch names to that column's table
 */
record GroupedJoin(PlainSelect subquery, String column, Ref inner, Ref outer, Route route) {

  static List<GroupedJoin> in(Scope scope, TableGraph graph, TableUse start) {
    Map<TableUse, Route> routes = graph.routesFrom(start);
    List<GroupedJoin> found = new ArrayList<>();
    for (Joined joined : scope.joins) {
      Source source = joined.sources().get(0);
      Scope inner = source.inner();
      if (inner == null || Clauses.looksAcrossRows(inner.select()) || graph.isShared(inner)) {
        continue;
      }
      for (EqualsTo equality : equalities(scope, joined)) {
        Expression left = equality.getLeftExpression();
        Expression right = equality.getRightExpression();
        of(scope, source, inner, left, right, routes).ifPresent(found::add);
        of(scope, source, inner, right, left, routes).ifPresent(found::add);
      }
    }
    // An outer join may keep the groups that its equality does not meet.
    return found.stream().filter(join -> graph.links(join.outer(), join.inner())).toList();
  }

  /** Whether the subquery can take the same condition as this column of the first table. */
  boolean equalsInteger(Ref first) {
    return outer.equals(first)
        && outer.column().type().isInteger()
        && inner.column().type().isInteger();
  }

  /** A condition up to its WHERE, which the caller ends with a test of the route's first table. */
  String reachedWhere() {
    return "%s IN (SELECT %s.%s FROM %s WHERE "
        .formatted(
            column,
            Route.alias(route.hops().size()),
            Sql.quote(outer.column().name()),
            route.outward());
  }

  private static List<EqualsTo> equalities(Scope scope, Joined joined) {
    List<Expression> conditions = new ArrayList<>(Clauses.conjuncts(scope.select().getWhere()));
    joined.join().getOnExpressions().forEach(on -> conditions.addAll(Clauses.conjuncts(on)));
    conditions.addAll(joined.byName());
    return conditions.stream()
        .filter(EqualsTo.class::isInstance)
        .map(EqualsTo.class::cast)
        .toList();
  }

  private static Optional<GroupedJoin> of(
      Scope scope,
      Source source,
      Scope inner,
      Expression innerSide,
      Expression outerSide,
      Map<TableUse, Route> routes) {
    if (!(innerSide instanceof Column label)
        || scope.sourceOf(label).filter(source::equals).isEmpty()
        || !(outerSide instanceof Column other)
        || scope.sourceOf(other).filter(source::equals).isPresent()) {
      return Optional.empty();
    }
    Expression column = inner.output(Clauses.unquote(label.getColumnName())).orElse(null);
    Ref target = column == null ? null : inner.resolve(column).orElse(null);
    Ref value = scope.resolve(other).orElse(null);
    Route route = value == null ? null : routes.get(value.use());
    if (column == null || target == null || value == null || route == null) {
      return Optional.empty();
    }
    // The server merges any other subquery into the join by itself.
    boolean computedApart =
        inner.isGrouped()
            ? inner.groupedColumns().contains(target)
            : inner.select().getDistinct() != null;
    return computedApart
        ? Optional.of(new GroupedJoin(inner.select(), column.toString(), target, value, route))
        : Optional.empty();
  }
}
