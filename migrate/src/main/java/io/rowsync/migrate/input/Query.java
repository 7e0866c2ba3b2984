package io.rowsync.migrate.input;

import static java.util.Objects.requireNonNullElse;

import io.rowsync.database.SetupException;
import io.rowsync.documents.sql.Clauses;
import io.rowsync.documents.sql.SelectParser;
import io.rowsync.migrate.generate.Login;
import io.rowsync.migrate.generate.SecretNames;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;

/**
 * A SELECT, and what its text alone tells of it.
 *
 * @param labels the result columns that it names
 * @param open whether it may have others, as with {@code SELECT *}
 * @param condition all that can pick its rows: the statement without its result columns
 * @param takesTopRows whether it has a LIMIT in descending order
 */
public record Query(
    String sql, List<String> labels, boolean open, String condition, boolean takesTopRows) {
  private static final Pattern WORKER_PLACEHOLDER =
      Pattern.compile("\\$\\{(?:env|file|directory):(\\w*)");

  public static Query of(String given, Login database, Place place) {
    String sql = given.strip().replaceFirst(";$", "");
    if (WORKER_PLACEHOLDER
        .matcher(sql)
        .results()
        .anyMatch(found -> !SecretNames.isSecret(found.group(1)))) {
      throw place.refuse(
          "Kafka Connect would replace the statement's ${…} text. Write it in two parts, with CONCAT.");
    }
    Select select;
    try {
      select =
          database.isPostgres()
              ? SelectParser.parsePostgres(sql, "query")
              : SelectParser.parse(sql, Set.of(), "query");
    } catch (SetupException e) {
      throw place.refuse(String.valueOf(e.getMessage()));
    }
    List<OrderByElement> order = requireNonNullElse(select.getOrderByElements(), List.of());
    boolean takesTopRows = Clauses.isLimited(select) && !order.isEmpty() && !order.get(0).isAsc();
    if (!(select instanceof PlainSelect plain)) {
      return new Query(sql, List.of(), true, sql, takesTopRows);
    }
    List<SelectItem<?>> items = plain.getSelectItems();
    List<String> labels = items.stream().flatMap(item -> label(item, database).stream()).toList();
    return new Query(
        sql,
        labels,
        items.stream().anyMatch(item -> item.getExpression() instanceof AllColumns),
        plain.withSelectItems(List.of(new SelectItem<>(new AllColumns()))).toString(),
        takesTopRows);
  }

  /** Whether the result can have this column. */
  public boolean mayHave(String label) {
    return open || labels.stream().anyMatch(label::equalsIgnoreCase);
  }

  private static Optional<String> label(SelectItem<?> item, Login database) {
    Expression expression = item.getExpression();
    if (expression instanceof AllColumns) {
      return Optional.empty();
    }
    String label =
        item.getAlias() != null
            ? item.getAlias().getName()
            : expression instanceof Column column ? column.getColumnName() : expression.toString();
    String unquoted = label.strip().replaceFirst("^([`'\"])(.*)\\1$", "$2");
    boolean folded = database.isPostgres() && unquoted.equals(label.strip());
    return Optional.of(folded ? unquoted.toLowerCase(Locale.ROOT) : unquoted);
  }
}
