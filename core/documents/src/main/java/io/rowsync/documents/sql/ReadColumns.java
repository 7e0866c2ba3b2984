package io.rowsync.documents.sql;

import io.rowsync.database.Column;
import io.rowsync.database.Table;
import java.util.List;
import java.util.regex.Pattern;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;

/**
 * Finds the columns of a table that a query may read. It searches the query's text and not its
 * tree, so that no kind of expression can hide one; a wrong match only costs a rebuild.
 */
final class ReadColumns {
  private static final String WORD = "[\\p{L}\\p{N}_$]";

  private ReadColumns() {}

  static List<Column> of(Scope scope, Scope.Source source, Table table) {
    String sql = scope.select().toString().replace("`", "");
    if (readsAll(scope, source) || takesWholeRow(sql, source.alias())) {
      return table.columns();
    }
    return table.columns().stream()
        .filter(
            column -> table.key().contains(column) || mentions(sql, source.alias(), column.name()))
        .toList();
  }

  private static boolean readsAll(Scope scope, Scope.Source source) {
    return scope.joins.stream().anyMatch(joined -> joined.join().isNatural())
        || scope.select().getSelectItems().stream()
            .anyMatch(
                item ->
                    item.getExpression() instanceof AllTableColumns some
                        ? Clauses.unquote(some.getTable().getName())
                            .equalsIgnoreCase(source.alias())
                        : item.getExpression() instanceof AllColumns);
  }

  /** PostgreSQL has rows as values, as in {@code to_jsonb(t)} or {@code json_agg(t.*)}. */
  private static boolean takesWholeRow(String sql, String alias) {
    String name = Pattern.quote(alias.replace("`", ""));
    return Pattern.compile(
            "(?i)(?:[(,]|SELECT|DISTINCT) ?" + name + "(?:\\.\\*|(?!" + WORD + "|\\.))")
        .matcher(sql)
        .find();
  }

  /** The name by itself or after the table's alias, but not after another one or as a label. */
  private static boolean mentions(String sql, String alias, String column) {
    String before =
        "(?:(?<!" + WORD + "|\\.| AS )|(?<=" + Pattern.quote(alias.replace("`", "")) + "\\.))";
    return Pattern.compile(
            before + Pattern.quote(column.replace("`", "")) + "(?!" + WORD + ")",
            Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE)
        .matcher(sql)
        .find();
  }
}
