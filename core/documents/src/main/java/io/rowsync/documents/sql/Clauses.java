package io.rowsync.documents.sql;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.WindowDefinition;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import org.jspecify.annotations.Nullable;

/** Reads and edits the clauses of a parsed SELECT. */
public final class Clauses {
  /** To a visitor it is a constant, with no parts. */
  private static final class Verbatim extends NullValue {
    private static final long serialVersionUID = 1L;
    private final String sql;

    Verbatim(String sql) {
      this.sql = sql;
    }

    @Override
    public String toString() {
      return sql;
    }
  }

  private static final Pattern TOTALS = Pattern.compile("(?i)\\b(?:ROLLUP|CUBE|GROUPING SETS)\\b");

  private Clauses() {}

  /** The conditions that must all hold for this one to. */
  public static List<Expression> conjuncts(@Nullable Expression condition) {
    List<Expression> found = new ArrayList<>();
    Deque<Expression> open = new ArrayDeque<>(Stream.ofNullable(condition).toList());
    while (!open.isEmpty()) {
      Expression bare = withoutParentheses(open.pop());
      if (bare instanceof AndExpression and) {
        open.push(and.getRightExpression());
        open.push(and.getLeftExpression());
      } else {
        found.add(bare);
      }
    }
    return found;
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

  /** Appends a column for Rowsync's own use, and gives its label. */
  public static String addColumn(PlainSelect select, Expression expression) {
    String label = "__rowsync" + select.getSelectItems().size();
    select.addSelectItem(expression, new Alias(label));
    return label;
  }

  /** Text that is printed into a statement as it stands. */
  public static Expression verbatim(String sql) {
    return new Verbatim(sql);
  }

  public static boolean isLimited(Select select) {
    return select.getLimit() != null || select.getOffset() != null || select.getFetch() != null;
  }

  /** What PostgreSQL's DISTINCT ON lists. It keeps each group's first row in the query's order. */
  public static List<SelectItem<?>> distinctOn(Select select) {
    return select instanceof PlainSelect plain && plain.getDistinct() != null
        ? Objects.requireNonNullElse(plain.getDistinct().getOnSelectItems(), List.of())
        : List.of();
  }

  /** Whether an output row depends on rows other than its own. */
  static boolean looksAcrossRows(PlainSelect select) {
    return isLimited(select)
        || !distinctOn(select).isEmpty()
        || !Parts.of(expressions(select)).windows.isEmpty()
        || hasTotals(select);
  }

  static boolean hasTotals(PlainSelect select) {
    return select.getGroupBy() != null && TOTALS.matcher(select.getGroupBy().toString()).find();
  }

  /** What each window function's rows are partitioned by; nothing if it may see them all. */
  static List<List<Expression>> partitions(PlainSelect select) {
    return Parts.of(expressions(select)).windows.stream()
        .map(
            call ->
                call instanceof AnalyticExpression window
                    ? partition(window, select)
                    : List.<Expression>of())
        .toList();
  }

  private static List<Expression> partition(AnalyticExpression window, PlainSelect select) {
    WindowDefinition definition =
        Objects.requireNonNullElse(select.getWindowDefinitions(), List.<WindowDefinition>of())
            .stream()
            .filter(named -> named.getWindowName().equalsIgnoreCase(window.getWindowName()))
            .findFirst()
            .orElse(window.getWindowDefinition());
    ExpressionList<?> columns = definition.getPartitionExpressionList();
    return columns == null ? List.of() : List.copyOf(columns);
  }

  /** The WHERE, the HAVING and each ON, which keep a row only where they are true. */
  static List<Expression> filters(PlainSelect select) {
    List<Expression> all = new ArrayList<>();
    joins(select.getFromItem(), select.getJoins())
        .forEach(join -> join.getOnExpressions().forEach(on -> all.addAll(conjuncts(on))));
    all.addAll(conjuncts(select.getWhere()));
    all.addAll(conjuncts(select.getHaving()));
    return all;
  }

  static void addGroup(PlainSelect select, Expression group) {
    ExpressionList<Expression> old = select.getGroupBy().getGroupByExpressionList();
    // Inside the parentheses of GROUP BY (a), a second column would make a row value.
    if (old instanceof ParenthesedExpressionList) {
      select.getGroupBy().setGroupByExpressions(new ExpressionList<>(old, group));
    } else {
      select.addGroupByColumnReference(group);
    }
  }

  /** The joins of a FROM, with those in parentheses. */
  private static List<Join> joins(@Nullable FromItem first, @Nullable List<Join> joins) {
    List<Join> all = new ArrayList<>();
    if (first instanceof ParenthesedFromItem group) {
      all.addAll(joins(group.getFromItem(), group.getJoins()));
    }
    for (Join join : Objects.requireNonNullElse(joins, List.<Join>of())) {
      all.add(join);
      all.addAll(joins(join.getFromItem(), null));
    }
    return all;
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
    all.addAll(filters(select));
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
        ? identifier
            .substring(1, identifier.length() - 1)
            .replace(identifier.substring(0, 1).repeat(2), identifier.substring(0, 1))
        : identifier;
  }
}
