package io.rowsync.cli.init;

import static java.util.stream.Collectors.joining;

import io.rowsync.database.Catalog;
import io.rowsync.database.Column;
import io.rowsync.database.Database;
import io.rowsync.database.ForeignKey;
import io.rowsync.database.KeyColumns;
import io.rowsync.database.Sql;
import io.rowsync.database.SqlType;
import io.rowsync.database.Table;
import io.rowsync.database.TableName;
import io.rowsync.migrate.generate.SecretNames;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/** Finds the columns that must not be indexed, by their names and by a sample of their values. */
final class SecretColumns {
  private static final int ROWS_AT_EACH_END = 5000;
  private static final int SAMPLED_CHARACTERS = 2000;

  /** A key of shorter values, such as a token's symbol, opens nothing. */
  private static final int SHORTEST_SECRET_KEY = 16;

  private static final Set<SqlType> TEXTS =
      Set.of(
          SqlType.STRING,
          SqlType.TEXT,
          SqlType.BINARY,
          SqlType.UUID,
          SqlType.JSON,
          SqlType.STRING_ARRAY);
  private static final Pattern VALUE = Pattern.compile("key|value|code|hash|digest|data");
  private static final Pattern HASH = Pattern.compile("(?:user )?(?:hash|digest|md|sha)");
  private static final Pattern ACCOUNTS =
      Pattern.compile(
          ".*\\b(?:user|account|member|admin|login|customer|employee|staff|person|people)s?");

  private final Database database;
  private final Catalog catalog;
  private final List<ForeignKey> keys;
  private final Map<TableName, Map<String, String>> known = new HashMap<>();

  SecretColumns(Database database, List<ForeignKey> keys) {
    this.database = database;
    this.catalog = new Catalog(database);
    this.keys = keys;
  }

  /** The table's secret columns by name, each with a clause that says why and quotes no value. */
  Map<String, String> of(Table table) throws SQLException {
    Map<String, String> reasons = known.get(table.name());
    if (reasons == null) {
      reasons = new LinkedHashMap<>();
      // Noted first, because foreign keys may lead back here.
      known.put(table.name(), reasons);
      addOwn(table, reasons);
      addReferences(table, reasons);
    }
    return reasons;
  }

  private void addOwn(Table table, Map<String, String> reasons) throws SQLException {
    Set<Column> hashes = new HashSet<>();
    Map<Column, Integer> longest = new HashMap<>();
    sample(
        table,
        (column, value) -> {
          longest.merge(column, value.length(), Math::max);
          if (!hashes.contains(column) && SecretValues.isSecret(value)) {
            hashes.add(column);
          }
        });
    for (Column column : table.columns()) {
      boolean harmlessKey =
          table.key().contains(column)
              && (column.type().isInteger()
                  || longest.getOrDefault(column, SHORTEST_SECRET_KEY) < SHORTEST_SECRET_KEY);
      if (isNamedSecret(table, column) && !harmlessKey) {
        reasons.put(column.name(), "which is named like a secret");
      } else if (hashes.contains(column)) {
        reasons.put(column.name(), "which holds what looks like a password hash or a key");
      }
    }
  }

  private void addReferences(Table table, Map<String, String> reasons) throws SQLException {
    for (ForeignKey key : keys) {
      for (int i = 0; key.child().equals(table.name()) && i < key.columns().size(); i++) {
        String own = key.columns().get(i);
        String far = key.parentColumns().get(i);
        if (table.column(own).filter(column -> TEXTS.contains(column.type())).isPresent()
            && of(catalog.table(key.parent())).containsKey(far)) {
          reasons.putIfAbsent(own, "which repeats " + key.parent().name() + "." + far);
        }
      }
    }
  }

  private static boolean isNamedSecret(Table table, Column column) {
    if (column.type().isInteger()) {
      return !column.is(Column.Trait.TINYINT_ONE) && SecretNames.isSecretNumber(column.name());
    }
    // Some names leave it to the table: api_key.value, user.hash.
    String words = SecretNames.words(column.name());
    String tableName = table.name().name();
    return TEXTS.contains(column.type())
        && (SecretNames.isSecret(column.name())
            || (VALUE.matcher(words).matches() && SecretNames.isSecret(tableName))
            || (HASH.matcher(words).matches()
                && ACCOUNTS.matcher(SecretNames.words(tableName)).matches()));
  }

  /** From both ends, because old and new rows are often hashed in different ways. */
  private void sample(Table table, BiConsumer<Column, String> onValue) throws SQLException {
    List<Column> columns =
        table.columns().stream().filter(column -> TEXTS.contains(column.type())).toList();
    if (columns.isEmpty()) {
      return;
    }
    String select =
        columns.stream().map(this::start).collect(joining(", ", "SELECT ", " FROM "))
            + table.name().quoted()
            + " t";
    KeyColumns key = KeyColumns.of("t", table.key());
    for (String order :
        table.key().isEmpty()
            ? List.of("")
            : List.of(" ORDER BY " + key.list(), " ORDER BY " + key.listDescending())) {
      database.stream(
          Sql.of(select + order + database.syntax().limit(0, ROWS_AT_EACH_END)),
          described -> {},
          row -> {
            for (int i = 0; i < columns.size(); i++) {
              onValue.accept(columns.get(i), row.text(i));
            }
          });
    }
  }

  private String start(Column column) {
    String text = database.syntax().asText("t." + Sql.quote(column.name()), column.type());
    return "SUBSTRING(%s, 1, %d)".formatted(text, SAMPLED_CHARACTERS);
  }
}
