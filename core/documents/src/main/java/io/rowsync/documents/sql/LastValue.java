package io.rowsync.documents.sql;

import io.rowsync.database.Column.Trait;
import io.rowsync.documents.sql.TableUse.Ref;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.conditional.XorExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.GreaterThanEquals;
import net.sf.jsqlparser.expression.operators.relational.MinorThanEquals;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperationList;

/**
 * Takes Logstash's {@code :sql_last_value} out of a query, so that it gives the rows of all runs at
 * once. The columns that were compared with it are the ones to track.
 */
public final class LastValue {
  private static final String PARAMETER = "sql_last_value";

  /** Changes the tests that AND, OR and NOT join, in the conditions that it concerns. */
  private record Rewrite(Predicate<Expression> concerns, UnaryOperator<Expression> change) {
    void applyTo(Scope scope) {
      for (Scope.Joined joined : scope.joins) {
        Join join = joined.join();
        join.setOnExpressions(join.getOnExpressions().stream().map(this::of).toList());
      }
      PlainSelect select = scope.select();
      if (select.getWhere() != null) {
        select.setWhere(of(select.getWhere()));
      }
      if (select.getHaving() != null) {
        select.setHaving(of(select.getHaving()));
      }
    }

    private Expression of(Expression condition) {
      if (!concerns.test(condition)) {
        return condition;
      }
      Expression bare = withNotInside(condition);
      if (bare instanceof AndExpression and) {
        return new AndExpression(
            enclosed(and.getLeftExpression()), enclosed(and.getRightExpression()));
      }
      if (bare instanceof OrExpression or) {
        return new OrExpression(
            enclosed(or.getLeftExpression()), enclosed(or.getRightExpression()));
      }
      return change.apply(bare);
    }

    private Expression enclosed(Expression condition) {
      return new ParenthesedExpressionList<>(of(condition));
    }
  }

  private LastValue() {}

  /** Gives the columns that were compared with it. */
  public static Set<Ref> remove(TableGraph graph) {
    Set<Ref> tracked = new LinkedHashSet<>();
    if (graph.scopes().stream().noneMatch(scope -> isIn(scope.select()))) {
      return tracked;
    }
    for (TableGraph.RowSet rows : graph.rowSets()) {
      if (rows.scopes().stream().anyMatch(scope -> isIn(scope.select()))) {
        removePaging(rows.statement());
      }
    }
    for (Scope scope : graph.scopes()) {
      new Rewrite(LastValue::isIn, test -> noted(test, scope, tracked)).applyTo(scope);
    }
    for (Scope scope : graph.scopes()) {
      new Rewrite(ClockGuard::readsClock, test -> relaxed(test, scope, tracked)).applyTo(scope);
      new Rewrite(LastValue::isIn, test -> isOwnTest(test) ? new EveryRun(scope).picks(test) : test)
          .applyTo(scope);
    }
    return tracked;
  }

  /** In such a statement a LIMIT only sizes one run. */
  private static void removePaging(Select select) {
    select.setLimit(null);
    select.setOffset(null);
    select.setFetch(null);
    // The parser may give a UNION's LIMIT to its last part.
    if (select instanceof SetOperationList union
        && union.getSelect(union.getSelects().size() - 1) instanceof PlainSelect last) {
      removePaging(last);
    }
  }

  private static Expression noted(Expression test, Scope scope, Set<Ref> tracked) {
    if (isOwnTest(test)) {
      tracked.addAll(columns(test, scope));
    }
    return test;
  }

  /**
   * A subquery with the parameter gets its own turn. Where other conditions may hide in the test,
   * the parameter stays, so the query is refused.
   */
  private static boolean isOwnTest(Expression test) {
    return Parts.of(List.of(test)).hasParameter && isOneComparison(test);
  }

  private static Expression relaxed(Expression test, Scope scope, Set<Ref> tracked) {
    return Inequality.of(test)
        .filter(guard -> ClockGuard.readsClock(guard.high()) && isConstant(guard.high(), scope))
        .filter(
            guard ->
                columns(guard.low(), scope).stream()
                    .anyMatch(
                        ref -> tracked.contains(ref) || ref.column().is(Trait.STAMPED_ON_UPDATE)))
        .map(guard -> guard.withHigh(ClockGuard.relaxed(guard.high())))
        .orElse(test);
  }

  private static boolean isConstant(Expression bound, Scope scope) {
    return !isIn(bound)
        && columns(bound, scope).isEmpty()
        && Parts.of(List.of(bound)).subqueries.isEmpty();
  }

  private static boolean isOneComparison(Expression condition) {
    if (condition instanceof NotExpression not) {
      return isOneComparison(Clauses.withoutParentheses(not.getExpression()));
    }
    return Parts.of(List.of(condition)).conditions.stream()
        .filter(part -> part instanceof XorExpression || !part.equals(condition))
        .map(part -> Parts.of(List.of(part)))
        .noneMatch(part -> part.hasParameter && !part.columns.isEmpty());
  }

  /** De Morgan's laws, so that the other conditions under a NOT are kept. */
  private static Expression withNotInside(Expression condition) {
    Expression bare = withoutBetween(condition);
    if (bare instanceof NotExpression not) {
      Expression inner = withoutBetween(not.getExpression());
      if (inner instanceof NotExpression twice) {
        return withNotInside(twice.getExpression());
      }
      if (inner instanceof OrExpression or) {
        return new AndExpression(not(or.getLeftExpression()), not(or.getRightExpression()));
      }
      if (inner instanceof AndExpression and) {
        return new OrExpression(not(and.getLeftExpression()), not(and.getRightExpression()));
      }
    }
    return bare;
  }

  /** Each end of a BETWEEN is a test of its own. */
  private static Expression withoutBetween(Expression condition) {
    Expression bare = Clauses.withoutParentheses(condition);
    if (!(bare instanceof Between range) || range.isUsingSymmetric()) {
      return bare;
    }
    Expression from =
        new GreaterThanEquals(range.getLeftExpression(), range.getBetweenExpressionStart());
    Expression to = new MinorThanEquals(range.getLeftExpression(), range.getBetweenExpressionEnd());
    return range.isNot() ? new OrExpression(not(from), not(to)) : new AndExpression(from, to);
  }

  private static Expression not(Expression condition) {
    return new NotExpression(new ParenthesedExpressionList<>(condition));
  }

  private static List<Ref> columns(Expression condition, Scope scope) {
    return Parts.of(List.of(condition)).columns.stream()
        .flatMap(column -> scope.resolveOrSelected(column).stream())
        .toList();
  }

  static boolean isIn(Expression expression) {
    return Template.of(expression).names().contains(PARAMETER);
  }
}
