package io.rowsync.documents.sql;

import java.util.Optional;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.GreaterThan;
import net.sf.jsqlparser.expression.operators.relational.GreaterThanEquals;
import net.sf.jsqlparser.expression.operators.relational.MinorThan;
import net.sf.jsqlparser.expression.operators.relational.MinorThanEquals;

/** A comparison read as {@code low < high} or {@code low <= high}, however it is written. */
record Inequality(Expression low, boolean strict, Expression high) {
  static Optional<Inequality> of(Expression condition) {
    Expression bare = Clauses.withoutParentheses(condition);
    if (bare instanceof NotExpression not) {
      return of(not.getExpression())
          .map(
              inner -> new Inequality(/* low= */ inner.high, !inner.strict, /* high= */ inner.low));
    }
    if (!(bare instanceof ComparisonOperator comparison)) {
      return Optional.empty();
    }
    Expression left = comparison.getLeftExpression();
    Expression right = comparison.getRightExpression();
    if (bare instanceof MinorThan || bare instanceof MinorThanEquals) {
      return Optional.of(new Inequality(left, bare instanceof MinorThan, right));
    }
    if (bare instanceof GreaterThan || bare instanceof GreaterThanEquals) {
      return Optional.of(new Inequality(right, bare instanceof GreaterThan, left));
    }
    return Optional.empty();
  }

  Expression withLow(String sql) {
    Expression bound = Clauses.verbatim(sql);
    return strict ? new GreaterThan(high, bound) : new GreaterThanEquals(high, bound);
  }

  Expression withHigh(String sql) {
    Expression bound = Clauses.verbatim(sql);
    return strict ? new MinorThan(low, bound) : new MinorThanEquals(low, bound);
  }
}
