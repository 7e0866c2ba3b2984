package io.rowsync.source.sql;

import static java.util.Objects.requireNonNull;

import io.rowsync.source.build.ChildQuery;
import io.rowsync.source.db.Row;
import io.rowsync.source.db.Sql;
import io.rowsync.source.db.SqlType;
import io.rowsync.source.db.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.JdbcNamedParameter;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.statement.select.Limit;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** Turns a query that is written for one parent into one that serves a batch of them. */
public final class ChildQueries {
  private static final String PARENTS = "__parents";

  private ChildQueries() {}

  /** Gives a query whose columns can be added to, keeping the order of a UNION. */
  public static PlainSelect plain(Select select) {
    if (select instanceof PlainSelect plain) {
      return plain;
    }
    keepOrder(select);
    return SelectParser.wrap(select, "__rows");
  }

  /**
   * Rewrites the query, adding one last column that tells the rows' parents apart.
   *
   * @param parameters each parameter's name and type, in the order in which values will be given
   * @param shownColumns how many columns the query had as the user wrote it
   * @param parentCell the number of columns that it has now
   */
  public static ChildQuery batch(
      Scope scope, Map<String, SqlType> parameters, int shownColumns, int parentCell) {
    PlainSelect select = scope.select();
    breakTies(scope, shownColumns);
    boolean rowByRow = !Clauses.isGrouped(select) && !Clauses.looksAcrossRows(select);
    if (rowByRow
        && Template.of(select).names().size() == 1
        && parameters.values().stream().allMatch(SqlType::isInteger)) {
      List<Expression> conditions = new ArrayList<>(Clauses.conjuncts(select.getWhere()));
      for (int i = 0; i < conditions.size(); i++) {
        Expression link = comparedWithParameter(conditions.get(i));
        if (link != null
            && scope.resolve(link).filter(ref -> ref.column().type().isInteger()).isPresent()) {
          conditions.set(i, Template.slot(PARENTS));
          select.setWhere(Clauses.allOf(conditions));
          select.getOrderByElements().add(0, new OrderByElement().withExpression(link));
          Clauses.addColumn(select, link);
          return new ByIntegerColumn(Template.of(select), link.toString(), parentCell);
        }
      }
    }
    keepOrder(select);
    Clauses.addColumn(select, Template.slot(PARENTS));
    return new OnePartEach(Template.of(select), List.copyOf(parameters.keySet()), parentCell);
  }

  /** An order left to the server can differ between batches, which would look like a change. */
  private static void breakTies(Scope scope, int shownColumns) {
    PlainSelect select = scope.select();
    List<String> byPosition =
        IntStream.rangeClosed(1, shownColumns).mapToObj(String::valueOf).toList();
    boolean keysApply = !Clauses.isGrouped(select) && select.getDistinct() == null;
    List<String> order =
        scope.allKeys().filter(keys -> keysApply && !keys.isEmpty()).orElse(byPosition);
    order.forEach(
        sql ->
            select.addOrderByElements(new OrderByElement().withExpression(Clauses.verbatim(sql))));
  }

  /** The server drops the ORDER BY of a part of a statement unless that part has a LIMIT. */
  private static void keepOrder(Select select) {
    if (!Clauses.isLimited(select)) {
      select.setLimit(new Limit().withRowCount(new LongValue(Long.MAX_VALUE)));
    }
  }

  private static @Nullable Expression comparedWithParameter(Expression condition) {
    if (!(condition instanceof EqualsTo equality)) {
      return null;
    }
    if (equality.getRightExpression() instanceof JdbcNamedParameter) {
      return equality.getLeftExpression();
    }
    return equality.getLeftExpression() instanceof JdbcNamedParameter
        ? equality.getRightExpression()
        : null;
  }

  /** For {@code column = :parameter} on integers, where Java and the server agree on equality. */
  private record ByIntegerColumn(Template template, String column, int parentCell)
      implements ChildQuery {
    @Override
    public int mostParents() {
      return 10_000;
    }

    @Override
    public Sql select(List<List<Object>> parents) {
      return template.fill(
          name -> Sql.in(column, parents.stream().map(values -> values.get(0)).toList()));
    }

    @Override
    public ToIntFunction<Row> parentOf(List<List<Object>> parents) {
      Map<String, Integer> byValue = new HashMap<>();
      for (int i = 0; i < parents.size(); i++) {
        byValue.put(parents.get(i).get(0).toString(), i);
      }
      return row ->
          requireNonNull(
              byValue.get(Values.text(SqlType.INTEGER, requireNonNull(row.bytes(parentCell)))));
    }

    @Override
    public boolean keepsTypes() {
      return true;
    }
  }

  /** For any query: a copy for each parent under UNION ALL, so the server does all comparing. */
  private record OnePartEach(Template template, List<String> parameters, int parentCell)
      implements ChildQuery {
    @Override
    public int mostParents() {
      return 200;
    }

    @Override
    public Sql select(List<List<Object>> parents) {
      return Sql.join(
          " UNION ALL ",
          IntStream.range(0, parents.size()).mapToObj(i -> part(i, parents.get(i))).toList());
    }

    private Sql part(int parent, List<Object> values) {
      return template
          .fill(
              name ->
                  Sql.of("?", name.equals(PARENTS) ? parent : values.get(parameters.indexOf(name))))
          .parenthesised();
    }

    @Override
    public ToIntFunction<Row> parentOf(List<List<Object>> parents) {
      return row -> Integer.parseInt(row.text(parentCell));
    }

    @Override
    public boolean keepsTypes() {
      return false;
    }
  }
}
