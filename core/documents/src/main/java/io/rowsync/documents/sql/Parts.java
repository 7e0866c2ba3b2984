package io.rowsync.documents.sql;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.AnalyticType;
import net.sf.jsqlparser.expression.AnyComparisonExpression;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExpressionVisitorAdapter;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.JdbcNamedParameter;
import net.sf.jsqlparser.expression.JsonAggregateFunction;
import net.sf.jsqlparser.expression.MySQLGroupConcat;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.conditional.XorExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.MemberOfExpression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** What some expressions are made of, leaving out the insides of their subqueries. */
final class Parts extends ExpressionVisitorAdapter<@Nullable Void> {
  private static final Pattern AGGREGATE =
      Pattern.compile(
          "(?i)count|sum|avg|min|max|group_concat|json_(?:array|object)agg|bit_(?:and|or|xor)"
              + "|std|stddev(?:_pop|_samp)?|variance|var_(?:pop|samp)|st_collect"
              + "|\\w+_agg|xmlagg|bool_(?:and|or)|every|corr|covar_\\w+|regr_\\w+");

  final List<Column> columns = new ArrayList<>();
  final List<Select> subqueries = new ArrayList<>();

  /** For the subquery of {@code x IN (SELECT ...)}, that test. */
  final IdentityHashMap<Select, InExpression> inTests = new IdentityHashMap<>();

  final List<Expression> aggregates = new ArrayList<>();

  /** The calls whose value depends on other rows of the result. */
  final List<Expression> windows = new ArrayList<>();

  /** Comparisons, and what AND, OR and XOR make of them. */
  final List<Expression> conditions = new ArrayList<>();

  boolean hasParameter;

  static Parts of(List<? extends Expression> expressions) {
    Parts parts = new Parts();
    expressions.forEach(expression -> expression.accept(parts, null));
    return parts;
  }

  @Override
  public <S> @Nullable Void visit(Column column, S context) {
    columns.add(column);
    return null;
  }

  @Override
  public <S> @Nullable Void visit(JdbcNamedParameter parameter, S context) {
    hasParameter = true;
    return null;
  }

  @Override
  public <S> @Nullable Void visit(Function function, S context) {
    if (AGGREGATE.matcher(String.valueOf(function.getName())).matches()) {
      aggregates.add(function);
    } else if ("rownum".equalsIgnoreCase(function.getName())) {
      windows.add(function);
    }
    // The adapter passes over the arguments of SUBSTRING(a FROM b), and a side of the next two.
    if (function.getNamedParameters() != null) {
      function.getNamedParameters().accept(this, context);
    }
    return super.visit(function, context);
  }

  @Override
  public <S> @Nullable Void visit(TrimFunction trim, S context) {
    return visitExpressions(trim, context, trim.getExpression(), trim.getFromExpression());
  }

  @Override
  public <S> @Nullable Void visit(MemberOfExpression in, S context) {
    return visitExpressions(in, context, in.getLeftExpression(), in.getRightExpression());
  }

  @Override
  public <S> @Nullable Void visit(MySQLGroupConcat concat, S context) {
    aggregates.add(concat);
    return super.visit(concat, context);
  }

  @Override
  public <S> @Nullable Void visit(JsonAggregateFunction function, S context) {
    (function.getAnalyticType() == AnalyticType.OVER ? windows : aggregates).add(function);
    return super.visit(function, context);
  }

  @Override
  public <S> @Nullable Void visit(AnalyticExpression window, S context) {
    boolean over =
        window.getType() == AnalyticType.OVER || window.getType() == AnalyticType.WITHIN_GROUP_OVER;
    // FILTER and WITHIN GROUP are parsed as such an expression too.
    (over ? windows : aggregates).add(window);
    return super.visit(window, context);
  }

  @Override
  protected <S> @Nullable Void visitBinaryExpression(BinaryExpression binary, S context) {
    if (binary instanceof ComparisonOperator
        || binary instanceof AndExpression
        || binary instanceof OrExpression
        || binary instanceof XorExpression) {
      conditions.add(binary);
    }
    return super.visitBinaryExpression(binary, context);
  }

  @Override
  public <S> @Nullable Void visit(Between between, S context) {
    conditions.add(between);
    return super.visit(between, context);
  }

  @Override
  public <S> @Nullable Void visit(InExpression in, S context) {
    if (in.getRightExpression() instanceof Select subquery) {
      inTests.put(subquery, in);
    }
    return super.visit(in, context);
  }

  @Override
  public <S> @Nullable Void visit(AnyComparisonExpression any, S context) {
    return visit(any.getSelect(), context);
  }

  @Override
  public <S> @Nullable Void visit(ParenthesedSelect subquery, S context) {
    return visit((Select) subquery, context);
  }

  @Override
  public <S> @Nullable Void visit(Select subquery, S context) {
    subqueries.add(subquery);
    return null;
  }
}
