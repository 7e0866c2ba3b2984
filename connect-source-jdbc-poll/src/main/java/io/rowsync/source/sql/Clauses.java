package io.rowsync.source.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** Reads and edits the clauses of a parsed SELECT. */
public final class Clauses {
  private Clauses() {}

  /** The conditions that must all hold for this one to. */
  public static List<Expression> conjuncts(@Nullable Expression condition) {
    if (condition == null) {
      return List.of();
    }
    Expression bare = withoutParentheses(condition);
    return bare instanceof AndExpression and
        ? Stream.of(and.getLeftExpression(), and.getRightExpression())
            .flatMap(side -> conjuncts(side).stream())
            .toList()
        : List.of(bare);
  }

  public static @Nullable Expression allOf(List<Expression> conditions) {
    return conditions.stream()
        .<Expression>map(ParenthesedExpressionList::new)
        .reduce(AndExpression::new)
        .orElse(null);
  }

  public static void addCondition(PlainSelect select, Expression condition) {
    select.setWhere(
        allOf(Stream.concat(Stream.ofNullable(select.getWhere()), Stream.of(condition)).toList()));
  }

  /** Appends a column for Rowsync's own use. */
  public static void addColumn(PlainSelect select, Expression expression) {
    select.addSelectItem(expression, new Alias("__rowsync" + select.getSelectItems().size()));
  }

  /** Text that is printed into a statement as it stands. */
  public static Expression verbatim(String sql) {
    return new net.sf.jsqlparser.schema.Column().withColumnName(sql);
  }

  public static boolean isLimited(Select select) {
    return select.getLimit() != null || select.getOffset() != null || select.getFetch() != null;
  }

  /** Whether an output row can stand for several input rows. */
  public static boolean isGrouped(PlainSelect select) {
    return select.getGroupBy() != null || Parts.of(expressions(select)).hasAggregate;
  }

  /** Whether an output row depends on rows other than its own. */
  public static boolean looksAcrossRows(PlainSelect select) {
    return isLimited(select)
        || Parts.of(expressions(select)).hasWindow
        || (select.getGroupBy() != null
            && select.getGroupBy().toString().toUpperCase(Locale.ROOT).contains("ROLLUP"));
  }

  static List<Join> joins(PlainSelect select) {
    return Objects.requireNonNullElse(select.getJoins(), List.of());
  }

  static List<Expression> groups(PlainSelect select) {
    return select.getGroupBy() == null
        ? List.of()
        : List.copyOf(select.getGroupBy().getGroupByExpressionList());
  }

  /** The expressions of every clause. */
  static List<Expression> expressions(PlainSelect select) {
    List<Expression> all = new ArrayList<>(groups(select));
    select.getSelectItems().forEach(item -> all.add(item.getExpression()));
    joins(select).forEach(join -> all.addAll(join.getOnExpressions()));
    all.addAll(conjuncts(select.getWhere()));
    all.addAll(conjuncts(select.getHaving()));
    Objects.requireNonNullElse(select.getOrderByElements(), List.<OrderByElement>of())
        .forEach(order -> all.add(order.getExpression()));
    return all;
  }

  static Expression withoutParentheses(Expression expression) {
    return expression instanceof ParenthesedExpressionList<?> list && list.size() == 1
        ? withoutParentheses(list.get(0))
        : expression;
  }

  static String unquote(String identifier) {
    return identifier.length() > 1 && "`\"'".indexOf(identifier.charAt(0)) >= 0
        ? identifier.substring(1, identifier.length() - 1).replace("``", "`")
        : identifier;
  }
}
