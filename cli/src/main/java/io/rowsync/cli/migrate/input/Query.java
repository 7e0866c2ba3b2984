package io.rowsync.cli.migrate.input;

import io.rowsync.cli.generate.Login;
import io.rowsync.source.db.SetupException;
import io.rowsync.source.sql.SelectParser;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;

/**
 * A SELECT, and what its text alone tells of it.
 *
 * @param labels the result columns that it names
 * @param open whether it may have others, as with {@code SELECT *}
 * @param condition its WHERE, or all of it if that cannot be told
 */
public record Query(String sql, List<String> labels, boolean open, String condition) {
  public static Query of(String given, Login database, Place place) {
    String sql = given.strip().replaceFirst(";$", "");
    Select select;
    try {
      select =
          database.url().matches("(?i)jdbc:postgresql:.*")
              ? SelectParser.parsePostgres(sql, "query")
              : SelectParser.parse(sql, Set.of(), "query");
    } catch (SetupException e) {
      throw place.refuse(String.valueOf(e.getMessage()));
    }
    if (!(select instanceof PlainSelect plain)) {
      return new Query(sql, List.of(), true, sql);
    }
    List<SelectItem<?>> items = plain.getSelectItems();
    List<String> labels = items.stream().flatMap(item -> label(item).stream()).toList();
    return new Query(
        sql,
        labels,
        items.stream().anyMatch(item -> item.getExpression() instanceof AllColumns),
        Objects.toString(plain.getWhere(), ""));
  }

  /** Whether the result can have this column. */
  public boolean mayHave(String label) {
    return open || labels.stream().anyMatch(label::equalsIgnoreCase);
  }

  private static Optional<String> label(SelectItem<?> item) {
    Expression expression = item.getExpression();
    if (expression instanceof AllColumns) {
      return Optional.empty();
    }
    String label =
        item.getAlias() != null
            ? item.getAlias().getName()
            : expression instanceof Column column ? column.getColumnName() : expression.toString();
    return Optional.of(label.strip().replaceFirst("^([`'\"])(.*)\\1$", "$2"));
  }
}
