package io.rowsync.source.sql;

import io.rowsync.source.sql.TableUse.Ref;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.conditional.XorExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperationList;
import org.jspecify.annotations.Nullable;

/**
 * Takes Logstash's {@code :sql_last_value} conditions out of a query. They say which rows are new,
 * not which are documents, and their columns are the ones to track.
 */
public final class LastValue {
  private static final String PARAMETER = "sql_last_value";

  /** Logstash's manual pairs the condition with "column < NOW()", which would hide fresh rows. */
  private static final Pattern BEFORE_NOW =
      Pattern.compile(
          "(?i)\\S+ <=? (?:now|sysdate|current_timestamp|utc_timestamp|localtimestamp|clock_timestamp)(?:\\(\\d?\\))?"
              + "(?: - INTERVAL '?\\d+'? SECONDS?'?)?");

  private LastValue() {}

  /** Gives the columns that the removed conditions named. */
  public static Set<Ref> remove(TableGraph graph) {
    for (TableGraph.RowSet rows : graph.rowSets()) {
      if (rows.scopes().stream().anyMatch(scope -> mentionsIt(scope.select()))) {
        removePaging(rows.statement());
      }
    }
    Set<Ref> tracked = new LinkedHashSet<>();
    for (Scope scope : graph.scopes()) {
      PlainSelect select = scope.select();
      for (Scope.Joined joined : scope.joins) {
        joined
            .join()
            .setOnExpressions(
                joined.join().getOnExpressions().stream()
                    .map(
                        on ->
                            Objects.requireNonNullElse(
                                without(on, scope, tracked), Clauses.verbatim("1=1")))
                    .toList());
      }
      if (mentionsIt(select.getWhere()) || mentionsIt(select.getHaving())) {
        select.setHaving(without(select.getHaving(), scope, tracked));
        select.setWhere(
            Clauses.allOf(
                Clauses.conjuncts(without(select.getWhere(), scope, tracked)).stream()
                    .filter(condition -> !endsAtNow(condition, scope, tracked))
                    .toList()));
      }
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

  /** The condition with those comparisons taken as true; null if it then always is. */
  private static @Nullable Expression without(
      @Nullable Expression condition, Scope scope, Set<Ref> tracked) {
    if (condition == null || !mentionsIt(condition)) {
      return condition;
    }
    Expression bare = withNotInside(Clauses.withoutParentheses(condition));
    if (bare instanceof AndExpression) {
      return Clauses.allOf(
          Clauses.conjuncts(bare).stream()
              .flatMap(part -> Stream.ofNullable(without(part, scope, tracked)))
              .toList());
    }
    if (bare instanceof OrExpression or) {
      Expression left = without(or.getLeftExpression(), scope, tracked);
      Expression right = without(or.getRightExpression(), scope, tracked);
      return left == null || right == null
          ? null
          : new ParenthesedExpressionList<>(new OrExpression(left, right));
    }
    if (!Parts.of(List.of(bare)).hasParameter) {
      // It is in a subquery, whose other conditions still hold, and which gets its own turn.
      return bare;
    }
    if (!isOneComparison(bare)) {
      // It may hold other conditions. The parameter stays, so the query is refused.
      return bare;
    }
    tracked.addAll(columns(bare, scope));
    return null;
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
    if (condition instanceof NotExpression not) {
      Expression inner = Clauses.withoutParentheses(not.getExpression());
      if (inner instanceof NotExpression twice) {
        return withNotInside(Clauses.withoutParentheses(twice.getExpression()));
      }
      if (inner instanceof OrExpression or) {
        return new AndExpression(not(or.getLeftExpression()), not(or.getRightExpression()));
      }
      if (inner instanceof AndExpression and) {
        return new OrExpression(not(and.getLeftExpression()), not(and.getRightExpression()));
      }
    }
    return condition;
  }

  private static Expression not(Expression condition) {
    return new NotExpression(new ParenthesedExpressionList<>(condition));
  }

  private static boolean endsAtNow(Expression condition, Scope scope, Set<Ref> tracked) {
    return BEFORE_NOW.matcher(condition.toString()).matches()
        && columns(condition, scope).stream().anyMatch(tracked::contains);
  }

  private static List<Ref> columns(Expression condition, Scope scope) {
    return Parts.of(List.of(condition)).columns.stream()
        .flatMap(column -> scope.resolveOrSelected(column).stream())
        .toList();
  }

  private static boolean mentionsIt(@Nullable Expression condition) {
    return condition != null && Template.of(condition).names().contains(PARAMETER);
  }
}
