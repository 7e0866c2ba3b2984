package io.rowsync.documents.sql;

import io.rowsync.database.ResultColumn;
import io.rowsync.database.Sql;
import io.rowsync.database.SqlType;
import io.rowsync.documents.build.ChildQuery;
import io.rowsync.documents.sql.TableUse.Ref;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.JdbcNamedParameter;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.statement.select.Limit;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;

/** Turns a query that is written for one parent into one that serves a batch of them. */
public final class ChildQueries {
  /** The slot for the parents' values, or for the number of one parent. */
  static final String PARENTS = "__parents";

  /** A condition {@code column = :parameter}. */
  private record Link(Expression condition, Expression column, Ref ref, String parameter) {}

  private ChildQueries() {}

  /** Gives a query whose columns can be added to, and whose order is the given one's. */
  public static PlainSelect plain(Select select) {
    if (select instanceof PlainSelect plain) {
      plain.getSelectItems().forEach(ChildQueries::keepLabel);
      return plain;
    }
    if (select instanceof ParenthesedSelect outer
        && outer.getSelect() instanceof PlainSelect inner
        && outer.getWithItemsList() == null
        && !Clauses.isLimited(inner)) {
      // The clauses behind the parentheses may name the tables inside.
      if (outer.getOrderByElements() != null) {
        inner.setOrderByElements(outer.getOrderByElements());
      }
      inner.setLimit(outer.getLimit());
      inner.setOffset(outer.getOffset());
      inner.setFetch(outer.getFetch());
      return plain(inner);
    }
    PlainSelect wrapper = SelectParser.wrap(select);
    if (select instanceof Unparsed unparsed && !unparsed.endsInLimit()) {
      keepOrder(unparsed);
    } else if (select.getOrderByElements() != null) {
      wrapper.addOrderByElements(select.getOrderByElements());
    }
    return wrapper;
  }

  /**
   * Rewrites the query, adding one last column that tells the rows' parents apart.
   *
   * @param parameters each parameter's name and type, in the order in which values will be given
   * @param shownColumns the columns of the query as the user wrote it
   * @param parentCell the number of columns that it has now
   */
  public static ChildQuery batch(
      Scope scope,
      TableGraph graph,
      Map<String, SqlType> parameters,
      List<ResultColumn> shownColumns,
      int parentCell) {
    PlainSelect select = scope.select();
    breakTies(scope, shownColumns);
    List<Link> links =
        Clauses.conjuncts(select.getWhere()).stream()
            .flatMap(condition -> link(scope, condition).stream())
            .toList();
    if (links.size() == 1
        && Template.of(select).names().size() == 1
        && links.get(0).ref().column().type().isInteger()
        && parameters.values().stream().allMatch(SqlType::isInteger)
        && (!Clauses.groups(select).isEmpty() || !scope.isGrouped())
        && !Clauses.looksAcrossRows(select)) {
      serveAllAtOnce(scope, graph, links.get(0));
      return new ByIntegerColumn(Template.of(select), parentCell);
    }
    links.forEach(link -> restrictGroups(scope, graph, link, " = :" + link.parameter()));
    keepOrder(select);
    Clauses.addColumn(select, Template.slot(PARENTS));
    // MariaDB takes a WITH in a subquery, but not at the start of a part of a UNION.
    Select part = select.getWithItemsList() == null ? select : SelectParser.wrap(select);
    return new OnePartEach(Template.of(part), List.copyOf(parameters.keySet()), parentCell);
  }

  private static void serveAllAtOnce(Scope scope, TableGraph graph, Link link) {
    PlainSelect select = scope.select();
    String amongParents = " IN (:" + PARENTS + ")";
    restrictGroups(scope, graph, link, amongParents);
    List<Expression> conditions = new ArrayList<>(Clauses.conjuncts(select.getWhere()));
    conditions.set(
        conditions.indexOf(link.condition()), Clauses.verbatim(link.column() + amongParents));
    select.setWhere(Clauses.allOf(conditions));
    // By its own label, since in ORDER BY a user's label wins over a column of that name.
    Expression added = Clauses.verbatim(Clauses.addColumn(select, link.column()));
    select.addOrderByElements(new OrderByElement().withExpression(added));
    Collections.rotate(select.getOrderByElements(), 1);
    if (select.getGroupBy() != null) {
      Clauses.addGroup(select, added);
    }
  }

  private static void restrictGroups(Scope scope, TableGraph graph, Link link, String test) {
    String linked = Route.alias(0) + "." + Sql.quote(link.ref().column().name());
    for (GroupedJoin join : GroupedJoin.in(scope, graph, link.ref().use())) {
      String condition =
          join.equalsInteger(link.ref())
              ? join.column() + test
              : join.reachedWhere() + linked + test + ")";
      Clauses.addCondition(join.subquery(), Clauses.verbatim(condition));
    }
  }

  /** An order left to the server can differ between batches, which would look like a change. */
  private static void breakTies(Scope scope, List<ResultColumn> shownColumns) {
    PlainSelect select = scope.select();
    if (select.getOrderByElements() == null && comesInOrder(select)) {
      return;
    }
    List<String> order = new ArrayList<>();
    if (select.getOrderByElements() == null) {
      Clauses.distinctOn(select).forEach(item -> order.add(item.toString()));
    }
    boolean rowByRow = !scope.isGrouped() && select.getDistinct() == null;
    if (rowByRow) {
      order.addAll(scope.keys());
    }
    if (!rowByRow || !scope.hasKeysOnly()) {
      IntStream.rangeClosed(1, shownColumns.size())
          .filter(place -> shownColumns.get(place - 1).sortable())
          .mapToObj(String::valueOf)
          .forEach(order::add);
    }
    order.forEach(
        sql ->
            select.addOrderByElements(new OrderByElement().withExpression(Clauses.verbatim(sql))));
  }

  /** An ORDER BY would undo an order from inside, and MariaDB refuses one after a ROLLUP. */
  private static boolean comesInOrder(PlainSelect select) {
    return (select.getGroupBy() != null && select.getGroupBy().isMysqlWithRollup())
        || (select.getFromItem() instanceof ParenthesedSelect from
            && from.getAlias() != null
            && from.getAlias().getName().equals(SelectParser.WRAPPED)
            && isOrderedInside(from.getSelect()));
  }

  private static boolean isOrderedInside(Select select) {
    return select instanceof Unparsed
        || (select instanceof ParenthesedSelect outer
            && (outer.getSelect().getOrderByElements() != null
                || isOrderedInside(outer.getSelect())));
  }

  /** The server drops the ORDER BY of a part of a statement unless that part has a LIMIT. */
  private static void keepOrder(Select select) {
    if (!Clauses.isLimited(select)) {
      select.setLimit(new Limit().withRowCount(new LongValue(Long.MAX_VALUE)));
    }
  }

  /** The server would label such a column with the parameter's value. */
  private static void keepLabel(SelectItem<?> item) {
    if (item.getAlias() == null && !Template.of(item).names().isEmpty()) {
      item.setAlias(new Alias(Sql.quote(item.toString())));
    }
  }

  private static Optional<Link> link(Scope scope, Expression condition) {
    if (!(condition instanceof EqualsTo equality)) {
      return Optional.empty();
    }
    boolean flipped = equality.getLeftExpression() instanceof JdbcNamedParameter;
    Expression column = flipped ? equality.getRightExpression() : equality.getLeftExpression();
    Expression other = flipped ? equality.getLeftExpression() : equality.getRightExpression();
    return other instanceof JdbcNamedParameter parameter
        ? scope.resolve(column).map(ref -> new Link(condition, column, ref, parameter.getName()))
        : Optional.empty();
  }
}
