package io.rowsync.documents.sql;

import io.rowsync.database.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.JdbcNamedParameter;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;

/**
 * Turns a comparison with {@code :sql_last_value} into the test of whether any run of Logstash
 * would pick a row. That value starts at 0 or in 1970, and is never NULL. So a draft whose {@code
 * published_at} is NULL, 0 or a zero date was never indexed.
 */
record EveryRun(Scope scope) {
  private static final Pattern LOOKS_BACK = Pattern.compile("(?i)-|sub");

  Expression picks(Expression comparison) {
    if (comparison instanceof IsNullExpression test
        && test.getLeftExpression() instanceof JdbcNamedParameter) {
      return Clauses.verbatim(test.isNot() || test.isUseNotNull() ? "1=1" : "1=0");
    }
    return Inequality.of(comparison).flatMap(this::bounded).orElseGet(() -> hasValue(comparison));
  }

  private Optional<Expression> bounded(Inequality test) {
    if (test.low() instanceof ParenthesedExpressionList<?> low
        && test.high() instanceof ParenthesedExpressionList<?> high) {
      // Of two rows the first values decide, and the others break ties.
      return bounded(new Inequality(low.get(0), test.strict() && low.size() == 1, high.get(0)));
    }
    if (test.high() instanceof JdbcNamedParameter && isTime(test.low())) {
      // As an upper bound it is the time of the last run, which keeps later rows out.
      return Optional.of(test.withHigh(ClockGuard.relaxed(Clauses.verbatim("CURRENT_TIMESTAMP"))));
    }
    if (!LastValue.isIn(test.low()) || LastValue.isIn(test.high())) {
      return Optional.empty();
    }
    if (isCall(test.low(), "greatest")) {
      return ((Function) test.low())
          .getParameters().stream()
              .<Expression>map(bound -> atLeast(new Inequality(bound, test.strict(), test.high())))
              .reduce(AndExpression::new);
    }
    return Optional.of(atLeast(test));
  }

  private Expression atLeast(Inequality test) {
    if (!LastValue.isIn(test.low())) {
      return test.withLow(test.low().toString());
    }
    boolean looksBack = LOOKS_BACK.matcher(Template.withoutQuoted(test.low().toString())).find();
    return firstValue(test.high())
        .filter(value -> !looksBack)
        .map(test::withLow)
        .orElseGet(() -> isNotNull(test.high()));
  }

  private Optional<String> firstValue(Expression tracked) {
    if (isTime(tracked)) {
      return Optional.of("'1970-01-01'");
    }
    boolean isNumber =
        isCall(tracked, "unix_timestamp")
            || typeOf(tracked)
                .filter(type -> type.isInteger() || type == SqlType.DECIMAL)
                .isPresent();
    return isNumber ? Optional.of("0") : Optional.empty();
  }

  /** All that is known of any other comparison is that it fails without a value. */
  private Expression hasValue(Expression comparison) {
    Parts parts = Parts.of(List.of(comparison));
    List<? extends Expression> values =
        parts.aggregates.isEmpty()
            ? parts.columns.stream().filter(column -> typeOf(column).isPresent()).toList()
            : parts.aggregates;
    // NULL may pass a test that is no comparison, such as IS DISTINCT FROM.
    boolean compares =
        comparison instanceof ComparisonOperator || Inequality.of(comparison).isPresent();
    return values.stream()
        .filter(value -> compares && !LastValue.isIn(value))
        .map(EveryRun::isNotNull)
        .reduce(OrExpression::new)
        .orElse(Clauses.verbatim("1=1"));
  }

  private boolean isTime(Expression expression) {
    return typeOf(expression).filter(type -> type.isClock() || type == SqlType.DATE).isPresent();
  }

  private Optional<SqlType> typeOf(Expression expression) {
    return scope.resolveOrSelected(expression).map(ref -> ref.column().type());
  }

  private static boolean isCall(Expression expression, String name) {
    return expression instanceof Function call && name.equalsIgnoreCase(call.getName());
  }

  private static Expression isNotNull(Expression value) {
    return new IsNullExpression(new ParenthesedExpressionList<>(value)).withNot(true);
  }
}
