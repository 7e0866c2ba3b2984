package io.rowsync.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.stack.SearchClient;
import io.rowsync.stack.Sql;
import io.rowsync.stack.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Changes rows, and after each change waits until a search returns what the table holds. */
final class Tour {
  static final String INDEX = "shop.product";

  private static final Duration LIMIT = Duration.ofMinutes(2);
  private static final List<String> CHANGES =
      List.of(
          "INSERT INTO product (name, price) VALUES ('Copper kettle', 89.00)",
          "UPDATE product SET price = 19.99 WHERE id = 2",
          "DELETE FROM product WHERE id = 3");

  private final Sql sql;
  private final SearchClient search;
  private final Runnable checkConnectors;

  Tour(Sql sql, SearchClient search, Runnable checkConnectors) {
    this.sql = sql;
    this.search = search;
    this.checkConnectors = checkConnectors;
  }

  void take() {
    System.out.printf("%nFirst load%n");
    showIndexOnceRight();
    for (String change : CHANGES) {
      System.out.printf("%n%s%n", change);
      sql.execute(change);
      showIndexOnceRight();
    }
    System.out.printf("%nThe index matches the table.%n");
  }

  private void showIndexOnceRight() {
    long start = System.nanoTime();
    Set<List<String>> rows = rows();
    Wait.until(
        LIMIT,
        () -> {
          checkConnectors.run();
          return documents().equals(rows);
        },
        () -> "the index holds " + documents() + ", but the table holds " + rows);
    System.out.printf(
        "  In %s after %d ms:%n", INDEX, Duration.ofNanos(System.nanoTime() - start).toMillis());
    search.documents(INDEX).values().forEach(document -> System.out.println("  " + document));
  }

  private Set<List<String>> rows() {
    return sql.query("SELECT id, name, price FROM product").stream()
        .map(row -> List.copyOf(row.values()))
        .collect(Collectors.toSet());
  }

  private Set<List<String>> documents() {
    return search.documents(INDEX).entrySet().stream().map(Tour::asRow).collect(Collectors.toSet());
  }

  private static List<String> asRow(Map.Entry<String, JsonNode> document) {
    JsonNode fields = document.getValue();
    return List.of(document.getKey(), fields.path("name").asText(), fields.path("price").asText());
  }
}
