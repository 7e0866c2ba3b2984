package io.rowsync.documents.sql;

import static java.util.Objects.requireNonNull;

import io.rowsync.database.KeyColumns;
import io.rowsync.database.SetupException;
import io.rowsync.database.Sql;
import io.rowsync.documents.build.KeyFilter;
import io.rowsync.documents.sql.TableUse.Ref;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;

/** Restricts a query, and the grouped subqueries that it joins, to a batch of keys. */
public final class KeyPushdown {
  private final Map<String, Function<KeyFilter, Sql>> slots = new HashMap<>();

  /** Why a query cannot be restricted by its first table's key; empty if it can. */
  public static Optional<String> obstacle(Scope outermost, TableGraph graph) {
    TableUse main = outermost.firstTable().orElse(null);
    if (main == null) {
      return Optional.of("it is a UNION or does not start from a table");
    }
    if (main.table().keyProblem().isPresent()) {
      return Optional.of(main.table().name() + " " + main.table().keyProblem().get());
    }
    List<Ref> key = main.keyColumns();
    String theKey = " the key of " + main.table().name();
    for (Scope scope : outermost.downToFirstTable()) {
      PlainSelect select = scope.select();
      if (Clauses.looksAcrossRows(select) || scope.hasRightJoin()) {
        return Optional.of(
            "it has a LIMIT, a DISTINCT ON, a window function, a ROLLUP, or a RIGHT or FULL JOIN");
      }
      if (graph.isShared(scope)) {
        return Optional.of("it starts from a WITH query that it uses twice");
      }
      if (scope.isGrouped() && !scope.groupedColumns().containsAll(key)) {
        return Optional.of("it is not grouped by" + theKey);
      }
      if ((select.getDistinct() != null || !scope.equals(outermost))
          && !key.stream().allMatch(column -> scope.labelOf(column).isPresent())) {
        return Optional.of("its DISTINCT or its first subquery does not select" + theKey);
      }
    }
    return Optional.empty();
  }

  /** For a query with no {@link #obstacle}. */
  public void restrictByFirstTable(Scope outermost, TableGraph graph) {
    TableUse main = outermost.firstTable().orElseThrow();
    List<Scope> scopes = outermost.downToFirstTable();
    for (Scope scope : scopes) {
      for (GroupedJoin join : GroupedJoin.in(scope, graph, main)) {
        restrict(join.subquery(), condition(join, main.keyColumns()));
      }
    }
    KeyColumns key = main.key();
    restrict(scopes.get(scopes.size() - 1).select(), keys -> keys.on(key));
  }

  /** Adds a condition that is made anew for each batch. */
  public void restrict(PlainSelect select, Function<KeyFilter, Sql> condition) {
    String name = "__keys" + slots.size();
    slots.put(name, condition);
    Clauses.addCondition(select, Template.slot(name));
  }

  /** The restricted query. Call it once no more is added to the statement. */
  public Function<KeyFilter, Sql> compile(PlainSelect select, String configKey) {
    Template template = Template.of(select);
    for (String name : template.names()) {
      if (!slots.containsKey(name)) {
        throw new SetupException(
            configKey, "The parameter :%s has no value. %s".formatted(name, whyNoValue(select)));
      }
    }
    return keys -> template.fill(name -> requireNonNull(slots.get(name)).apply(keys));
  }

  private static String whyNoValue(PlainSelect select) {
    return select.getFromItem() instanceof ParenthesedSelect from
            && from.getSelect() instanceof Unparsed unparsed
        ? "Its condition cannot be taken out of the query, because " + unparsed.reason() + "."
        : "Only nested queries take parameters, and :sql_last_value belongs in a comparison"
            + " that only AND, OR and NOT join to the rest of a WHERE, ON or HAVING.";
  }

  private static Function<KeyFilter, Sql> condition(GroupedJoin join, List<Ref> key) {
    if (key.size() == 1 && join.equalsInteger(key.get(0))) {
      KeyColumns sameAsKey = new KeyColumns(List.of(key.get(0).column()), List.of(join.column()));
      return keys -> keys.on(sameAsKey);
    }
    Sql start = Sql.of(join.reachedWhere());
    KeyColumns routeKey = join.route().key(0);
    return keys -> start.plus(keys.on(routeKey)).plus(")");
  }
}
