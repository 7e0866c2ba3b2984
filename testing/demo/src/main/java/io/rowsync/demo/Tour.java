package io.rowsync.demo;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.Wait;
import io.rowsync.stack.SearchClient;
import io.rowsync.stack.Sql;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Changes rows, and after each change waits until a search returns what the tables hold. */
final class Tour {
  static final String INDEX = "shop.product";

  /**
   * One index and the changes to show in it.
   *
   * @param truth a query for each document's id and the values to compare
   * @param compared those values in a document
   */
  private record Stop(
      String title,
      String index,
      String truth,
      Function<JsonNode, List<String>> compared,
      List<String> changes) {}

  private static final Duration LIMIT = Duration.ofMinutes(2);
  private static final List<Stop> STOPS =
      List.of(
          new Stop(
              "A table, one document for each row",
              INDEX,
              "SELECT id, name, price FROM product",
              product -> List.of(product.path("name").asText(), product.path("price").asText()),
              List.of(
                  "INSERT INTO product (name, price, brand_id) VALUES ('Copper kettle', 89.00, 1)",
                  "UPDATE product SET price = 19.99 WHERE id = 2",
                  "DELETE FROM product WHERE id = 3")),
          new Stop(
              "A query, with each product's brand, reviews and stores nested",
              "shop.catalog",
              """
              SELECT p.id, b.name, COALESCE(GROUP_CONCAT(r.text ORDER BY r.stars DESC), '') AS texts
              FROM product p JOIN brand b ON b.id = p.brand_id
              LEFT JOIN review r ON r.product_id = p.id GROUP BY p.id, b.name""",
              product ->
                  List.of(
                      product.at("/brand/name").asText(),
                      String.join(",", product.path("reviews").findValuesAsText("text"))),
              List.of(
                  "INSERT INTO review (product_id, stars, text) VALUES (2, 4, 'Warm light')",
                  "UPDATE brand SET name = 'Acme Ltd' WHERE id = 1",
                  "DELETE FROM review WHERE text = 'Loud'")));

  private final Sql sql;
  private final SearchClient search;
  private final Runnable checkConnectors;

  Tour(Sql sql, SearchClient search, Runnable checkConnectors) {
    this.sql = sql;
    this.search = search;
    this.checkConnectors = checkConnectors;
  }

  void take() {
    for (Stop stop : STOPS) {
      System.out.printf("%n== %s%n", stop.title());
      showIndexOnceRight(stop);
      for (String change : stop.changes()) {
        System.out.printf("%n%s%n", change);
        sql.execute(change);
        showIndexOnceRight(stop);
      }
    }
    System.out.printf("%nThe indices match the tables.%n");
  }

  private void showIndexOnceRight(Stop stop) {
    long start = System.nanoTime();
    Set<List<String>> rows = rows(stop);
    Wait.until(
        LIMIT,
        () -> {
          checkConnectors.run();
          return documents(stop).equals(rows);
        },
        () -> "the index holds " + documents(stop) + ", but the tables hold " + rows);
    System.out.printf(
        "  In %s after %d ms:%n",
        stop.index(), Duration.ofNanos(System.nanoTime() - start).toMillis());
    search
        .documents(stop.index())
        .values()
        .forEach(document -> System.out.println("  " + document));
  }

  private Set<List<String>> rows(Stop stop) {
    return sql.query(stop.truth()).stream()
        .map(row -> List.copyOf(row.values()))
        .collect(Collectors.toSet());
  }

  private Set<List<String>> documents(Stop stop) {
    return search.documents(stop.index()).entrySet().stream()
        .map(
            document ->
                Stream.concat(
                        Stream.of(document.getKey()),
                        stop.compared().apply(document.getValue()).stream())
                    .toList())
        .collect(Collectors.toSet());
  }
}
