package io.rowsync.e2e.documents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.database.KeyColumns;
import io.rowsync.database.SetupException;
import io.rowsync.documents.build.Digester;
import io.rowsync.documents.build.Document;
import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.documents.plan.Plan;
import io.rowsync.documents.plan.TableRead;
import io.rowsync.documents.sql.Route;
import io.rowsync.engine.feed.RouteTracer;
import io.rowsync.stack.Engine;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Holds Rowsync's rewriting of random queries to what the server gives for them as typed. To try
 * others, pass -Dqueries.first=SEED and -Dqueries.count=N.
 */
class GeneratedQueriesIT {
  private static final int FIRST_SEED = Integer.getInteger("queries.first", 0);
  private static final int SEEDS = Integer.getInteger("queries.count", 150);
  private static final int ROWS = 6;
  private static final int BATCH_ROWS = 3;
  private static final int CHANGES = 4;
  private static final List<String> TABLES = List.of("a", "b", "c");
  private static final String PARENTS = "SELECT id _id, id, k, n, s FROM a";
  private static final Map<String, List<String>> VALUES =
      Map.of(
          "k", List.of("1", "1", "2", "2", "3", "5", "7", "NULL"),
          "n", List.of("-1", "0", "1", "1", "2", "3", "NULL"),
          "s", List.of("'a'", "'a'", "'b'", "'a_b'", "'it''s'", "'\\\\'", "''", "NULL"),
          "d", List.of("'2024-01-02'", "'2024-01-04'", "'2024-01-31'"),
          "j", List.of("'{\"n\": 1, \"l\": [1, 3]}'", "'{\"n\": 2, \"l\": []}'", "NULL"));

  private ShopPlanner shop;
  private Random random;

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void buildsAndTracesWhatTheServerGives(Engine engine) throws IOException {
    Grammar grammar = new Grammar(engine);
    List<String> failures = new ArrayList<>();
    int compared = 0;
    try (ShopPlanner opened = new ShopPlanner(engine, engine)) {
      shop = opened;
      TABLES.forEach(this::create);
      for (int seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
        // The first draws of neighbouring seeds are alike.
        random = new Random(new Random(seed).nextLong());
        shop.admin.execute(
            TABLES.stream().map(this::fill).collect(joining(";", "BEGIN;", ";COMMIT")));
        boolean nested = seed % 2 == 1;
        String query = grammar.draw(nested ? "nested" : "main", random);
        try {
          compared += compare(query, nested) ? 1 : 0;
        } catch (AssertionError | SQLException | RuntimeException e) {
          failures.add("%nSeed %d: %s%n%s".formatted(seed, query, e));
        }
      }
    }
    System.out.printf("%s: %d queries agree, %d do not%n", engine, compared, failures.size());
    assertThat(String.join("\n", failures)).isEmpty();
    assertThat(compared).isGreaterThan(SEEDS / 2);
  }

  /** False for a query that the server refuses, or that Rowsync is documented to. */
  private boolean compare(String query, boolean nested) throws SQLException {
    Optional<Map<String, Object>> expected = expected(query, nested);

    Plan plan = expected.isEmpty() ? null : plan(query, nested).orElse(null);
    if (plan == null) {
      return false;
    }
    Map<String, Object> built = new TreeMap<>();
    ShopPlanner.documents(plan.builder())
        .forEach((id, json) -> built.put(id, nested ? inOrder(query, rows(json)) : cells(json)));
    assertThat(built).isEqualTo(expected.get());
    try {
      for (int i = 0; i < CHANGES && plan.blindSpots().isEmpty(); i++) {
        checkTrace(plan.builder().digesting(), plan.reads());
      }
    } catch (SQLException | SetupException e) {
      // An update may make an id repeat, or a number overflow.
      if (expected(query, nested).isPresent()) {
        throw e;
      }
    }
    return true;
  }

  /** The documents by id; empty if the server refuses the query or an id repeats. */
  private Optional<Map<String, Object>> expected(String query, boolean nested) {
    Map<String, Object> expected = new TreeMap<>();
    try {
      for (List<String> row : asTyped(nested ? PARENTS : query)) {
        Object rest = nested ? children(query, row) : row.subList(1, row.size());
        if (expected.put(row.get(0), rest) != null) {
          return Optional.empty();
        }
      }
      return Optional.of(expected);
    } catch (SQLException refused) {
      return Optional.empty();
    }
  }

  private Optional<Plan> plan(String query, boolean nested) throws SQLException {
    String prefix = nested ? "nested.rows." : "";
    var keys = new HashMap<>(Map.of(prefix + "query", query, prefix + "options", "json_as_text"));
    if (nested) {
      keys.putAll(Map.of("query", PARENTS, "nested", "rows"));
    }

    try {
      return Optional.of(shop.plan(keys, BATCH_ROWS));
    } catch (SetupException e) {
      boolean buried = query.contains(" XOR ") || query.contains(":sql_last_value) IS TRUE");
      if (e.getMessage().contains("cannot be taken out of the query")
          || (buried && e.getMessage().contains("only AND, OR and NOT"))) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /**
   * Every document that an update changes must be reached from the row before or after it, and have
   * another hash.
   */
  private void checkTrace(DocumentBuilder builder, List<TableRead> reads) throws SQLException {
    String table = pick(reads).table().name().name();
    List<TableRead> uses =
        reads.stream().filter(read -> read.table().name().name().equals(table)).toList();
    if (uses.stream().anyMatch(read -> read.route() == null)) {
      return;
    }
    String column = pick(List.of("k", "k", "n", "n", "s", "j"));
    int id = 1 + random.nextInt(ROWS);
    String update =
        "UPDATE %s SET %s = %s WHERE id = %d".formatted(table, column, value(column), id);
    Map<String, Set<String>> before = byKey(builder);
    Set<String> traced = trace(uses, column, id);
    Map<String, Integer> hashes = hashes(builder);
    shop.admin.execute(update);
    traced.addAll(trace(uses, column, id));
    Map<String, Set<String>> after = byKey(builder);
    hashes.entrySet().retainAll(hashes(builder).entrySet());
    for (String key : hashes.keySet()) {
      assertThat(after.get(key)).as("the same hash after " + update).isEqualTo(before.get(key));
    }
    before.keySet().removeAll(traced);
    after.keySet().removeAll(traced);
    assertThat(after).as("not traced from " + update).isEqualTo(before);
  }

  private static Map<String, Integer> hashes(DocumentBuilder builder) throws SQLException {
    Digester digester = builder.digester();
    return new HashMap<>(
        digester == null
            ? Map.of()
            : digester.list(new Digester.Span(null, null), 100, true).hashes());
  }

  private Set<String> trace(List<TableRead> uses, String column, int id) throws SQLException {
    Set<String> keys = new HashSet<>();
    for (TableRead use : uses) {
      if (use.columns().stream().anyMatch(read -> read.name().equals(column))) {
        Route route = use.route();
        var byId = KeyColumns.of(Route.alias(route.hops().size()), use.table().key().subList(0, 1));
        keys.addAll(
            new RouteTracer(shop.database, route, byId)
                .documentKeys(List.of("" + id), null)
                .items());
      }
    }
    return keys;
  }

  private static Map<String, Set<String>> byKey(DocumentBuilder builder) throws SQLException {
    Map<String, Set<String>> byKey = new HashMap<>();
    for (Document document : ShopPlanner.walk(builder)) {
      byKey
          .computeIfAbsent(document.key(), key -> new HashSet<>())
          .add(document.id() + new String(document.json(), UTF_8));
    }
    return byKey;
  }

  private List<List<String>> children(String query, List<String> parent) throws SQLException {
    String text =
        parent.get(4) == null
            ? null
            : "'" + parent.get(4).replace("\\", "\\\\").replace("'", "''") + "'";
    String filled =
        query
            .replaceAll("(?<!'):id\\b", parent.get(1))
            .replaceAll(":k\\b", String.valueOf(parent.get(2)))
            .replaceAll(":n\\b", String.valueOf(parent.get(3)))
            .replace(":s", String.valueOf(text));
    return inOrder(query, asTyped(filled));
  }

  /** The rows of Logstash's first run over all its pages, each with any _id first. */
  private List<List<String>> asTyped(String query) throws SQLException {
    String firstRun =
        query.replace(":sql_last_value", "'1970-01-02'").replaceAll("/\\*<\\*/.*?/\\*>\\*/", "");
    List<List<String>> rows = new ArrayList<>();
    try (Statement statement = shop.admin.connection().createStatement();
        ResultSet result = statement.executeQuery(firstRun)) {
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          boolean isId = result.getMetaData().getColumnLabel(i).equals("_id");
          row.add(isId ? 0 : row.size(), isId ? result.getString(i) : plain(result.getString(i)));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  private static List<List<String>> inOrder(String query, List<List<String>> rows) {
    return query.contains("/*sorted*/")
        ? rows
        : rows.stream().sorted(Comparator.comparing(List::toString)).toList();
  }

  private static List<List<String>> rows(JsonNode parent) {
    return parent.get("rows").valueStream().map(GeneratedQueriesIT::cells).toList();
  }

  private static List<String> cells(JsonNode row) {
    return row.valueStream().map(cell -> cell.isNull() ? null : plain(cell.asText())).toList();
  }

  /** Numbers are compared by value. */
  private static String plain(String text) {
    return text != null && text.matches("-?\\d+\\.\\d+")
        ? new BigDecimal(text).stripTrailingZeros().toPlainString()
        : text;
  }

  private void create(String table) {
    shop.admin.execute(
        """
        CREATE TABLE %s (id INT, k INT, n INT, s VARCHAR(9), d DATE NOT NULL, j JSON,
          PRIMARY KEY (%s)) CHARSET utf8mb4"""
            .formatted(table, table.equals("c") ? "id, d" : "id"));
  }

  private String fill(String table) {
    return IntStream.rangeClosed(1, ROWS)
        .mapToObj(
            id ->
                Stream.of("k", "n", "s", "d", "j")
                    .map(this::value)
                    .collect(joining(",", "(" + id + ",", ")")))
        .collect(joining(",", "DELETE FROM %1$s; INSERT INTO %1$s VALUES ".formatted(table), ""));
  }

  private String value(String column) {
    return pick(VALUES.get(column));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
