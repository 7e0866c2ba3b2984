package io.rowsync.database.mysql;

import io.rowsync.database.Database;
import io.rowsync.database.ForeignKey;
import io.rowsync.database.ForeignKey.Action;
import io.rowsync.database.Row;
import io.rowsync.database.Sql;
import io.rowsync.database.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads keys from tables' definitions, because MariaDB hides their rules from a mere reader. */
record MySqlForeignKeys(Database database) {
  /** ANSI_QUOTES and sql_quote_show_create decide how a name is written. */
  private static final String NAME = "(?:`(?:[^`]|``)++`|\"(?:[^\"]|\"\")++\"|[^`\"\\s(),.]++)";

  private static final Pattern ONE_NAME = Pattern.compile(NAME);
  private static final Pattern CLAUSE =
      Pattern.compile(
          "(?m)^ +CONSTRAINT %1$s FOREIGN KEY %2$s REFERENCES (%1$s(?:\\.%1$s)?) %2$s([A-Z ]*)"
              .formatted(NAME, "\\((" + NAME + "(?:, ?" + NAME + ")*+)\\)"));
  private static final Set<Integer> FORBIDDEN_OR_MISSING = Set.of(1142, 1146);
  private static final Sql TABLES_WITH_KEYS =
      Sql.of(
          "SELECT table_schema, table_name FROM information_schema.key_column_usage"
              + " WHERE referenced_table_name IS NOT NULL AND ordinal_position = 1");

  List<ForeignKey> of(List<TableName> children) throws SQLException {
    List<ForeignKey> keys = new ArrayList<>();
    for (TableName child : children.size() > 1 ? withKeys(children) : children) {
      try {
        Row table = database.rows(Sql.of("SHOW CREATE TABLE " + child.quoted())).get(0);
        keys.addAll(parse(child, table.text(1)));
      } catch (SQLException e) {
        if (!FORBIDDEN_OR_MISSING.contains(e.getErrorCode())) {
          throw e;
        }
      }
    }
    return keys;
  }

  static List<ForeignKey> parse(TableName child, String definition) {
    return CLAUSE.matcher(definition).results().map(clause -> key(child, clause)).toList();
  }

  /** Spares a query for each table that has none. */
  private List<TableName> withKeys(List<TableName> tables) throws SQLException {
    Set<String> found = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    database.rows(TABLES_WITH_KEYS).forEach(row -> found.add(row.text(0) + "." + row.text(1)));
    return tables.stream().filter(table -> found.contains(table.toString())).toList();
  }

  private static ForeignKey key(TableName child, MatchResult clause) {
    List<String> parent = names(clause.group(2));
    return new ForeignKey(
        child,
        names(clause.group(1)),
        new TableName(
            parent.size() == 2 ? parent.get(0) : child.database(), parent.get(parent.size() - 1)),
        names(clause.group(3)),
        action(clause.group(4), "ON DELETE"),
        action(clause.group(4), "ON UPDATE"));
  }

  private static Action action(String rules, String event) {
    if (rules.contains(event + " CASCADE")) {
      return Action.CASCADE;
    }
    return rules.contains(event + " SET") ? Action.RESET : Action.NONE;
  }

  private static List<String> names(String list) {
    return ONE_NAME.matcher(list).results().map(name -> unquoted(name.group())).toList();
  }

  private static String unquoted(String name) {
    String quote = name.substring(0, 1);
    return "`\"".contains(quote)
        ? name.substring(1, name.length() - 1).replace(quote + quote, quote)
        : name;
  }
}
