package io.rowsync.e2e.documents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.Json;
import io.rowsync.database.KeyColumns;
import io.rowsync.documents.build.Digester;
import io.rowsync.documents.build.Digester.Digest;
import io.rowsync.documents.build.Digester.Span;
import io.rowsync.documents.build.Document;
import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.stack.Engine;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The servers' digests, held to a plain comparison of the documents. */
class DigestsIT {
  private static final Span ALL = new Span(null, null);
  private static final int ROWS = 8;
  private static final int CHANGES = 150;
  private static final Map<String, List<String>> VALUES =
      new TreeMap<>(
          Map.of(
              "a", List.of("NULL", "''", "'x'", "'X'", "'x '", "'x,y'", "'\"'"),
              "b", List.of("NULL", "''", "'x'", "'y'", "','"),
              "n", List.of("NULL", "0", "1", "11"),
              "m", List.of("NULL", "0", "1", "11"),
              "body", List.of("NULL", "''", "'x'", "REPEAT('x', 50000)"),
              "f", List.of("NULL", "1.000001", "1.0000012")));

  @ParameterizedTest
  @EnumSource
  void aSpansDigestChangesWithItsDocumentsAndIsTheSumOfItsRows(Engine engine) throws Exception {
    Random random = new Random(7);
    try (ShopPlanner shop = new ShopPlanner(engine, engine)) {
      shop.admin.execute(
          "CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(9), b VARCHAR(9), n INT, m INT, body TEXT, f FLOAT)");
      IntStream.range(0, ROWS)
          .forEach(id -> shop.admin.execute("INSERT INTO t (id) VALUES (" + id + ")"));
      DocumentBuilder table = shop.table("t").digesting().builder();
      DocumentBuilder query =
          shop.plan(Map.of("query", "SELECT id, a, b, n, m, body, f * 1000 g FROM t"), 100)
              .digesting()
              .builder();
      List<Span> spans = List.of(new Span(null, "2"), new Span("2", "5"), new Span("5", null));
      Map<List<Object>, List<String>> seen = new HashMap<>();
      for (int i = 0; i < CHANGES; i++) {
        shop.admin.execute(change(random));
        for (DocumentBuilder builder : List.of(table, query)) {
          List<Digest> digests = builder.digester().digests(spans, true);
          List<Document> documents = ShopPlanner.walk(builder);
          for (int span = 0; span < spans.size(); span++) {
            int third = span;
            List<Document> own =
                documents.stream().filter(row -> Integer.parseInt(row.key()) / 3 == third).toList();
            List<String> texts =
                own.stream().map(row -> new String(row.json(), UTF_8)).sorted().toList();
            assertThat(
                    seen.computeIfAbsent(List.of(builder, span, digests.get(span)), first -> texts))
                .isEqualTo(texts);
            Map<String, Integer> hashes =
                builder.digester().list(spans.get(span), 100, true).hashes();
            assertThat(digests.get(span)).isEqualTo(sumOf(hashes));
            assertThat(own)
                .allMatch(row -> builder.equals(query) || row.rowHash() == hashes.get(row.key()));
          }
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void joinedAndNestedRowsCountForTheKeysThatReadThem(Engine engine) throws Exception {
    try (ShopPlanner shop = new ShopPlanner(engine, engine)) {
      Digester digester =
          shop.plan(
                  Map.of(
                      "query",
                          "SELECT i.id, b.name FROM item i LEFT JOIN brand b ON b.id = i.brand_id WHERE i.active = 1",
                      "nested", "tags",
                      "nested.tags.query", "SELECT id, label FROM tag WHERE item_id = :id",
                      "nested.tags.nested", "votes",
                      "nested.tags.nested.votes.query",
                          "SELECT stars FROM vote WHERE tag_id = :id"),
                  100)
              .digesting()
              .builder()
              .digester();
      Map<String, List<String>> changedKeys = new LinkedHashMap<>();
      changedKeys.put("UPDATE brand SET name = 'Apex' WHERE id = 1", List.of("1", "2"));
      changedKeys.put("UPDATE brand SET country = 'fr'", List.of());
      changedKeys.put("UPDATE item SET active = 1 WHERE id = 3", List.of("3"));
      changedKeys.put("UPDATE vote SET stars = 8 - stars WHERE id < 3", List.of("1"));
      changedKeys.put("UPDATE tag SET item_id = 4 WHERE id = 3", List.of("2", "4"));
      changedKeys.put("DELETE FROM vote WHERE id = 3", List.of("4"));
      for (Map.Entry<String, List<String>> change : changedKeys.entrySet()) {
        Map<String, Integer> before = digester.list(ALL, 100, true).hashes();
        shop.admin.execute(change.getKey());
        Map<String, Integer> after = digester.hashes(List.of("1", "2", "3", "4", "5"));

        assertThat(after.keySet().stream().filter(key -> !after.get(key).equals(before.get(key))))
            .as(change.getKey())
            .containsExactlyInAnyOrderElementsOf(change.getValue());
        assertThat(digester.digests(List.of(ALL), true)).containsExactly(sumOf(after));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aQueryThatCanChangeWithNoRowChangingHasNoDigests(Engine engine) throws Exception {
    try (ShopPlanner shop = new ShopPlanner(engine, engine)) {
      shop.admin.execute(
          engine.isLikeMySql()
              ? "CREATE FUNCTION tags() RETURNS INT READS SQL DATA RETURN (SELECT COUNT(*) FROM tag); GRANT EXECUTE ON FUNCTION tags TO "
                  + io.rowsync.stack.Database.READER
                  + "@localhost"
              : "create function tags() returns bigint language sql as 'select count(*) from tag'");
      for (String query :
          List.of(
              "SELECT id FROM post WHERE edited > NOW() - INTERVAL 1 DAY",
              "SELECT id, CURRENT_DATE today FROM post",
              "SELECT id, tags() n FROM post",
              "SELECT id, (SELECT COUNT(*) FROM tag) n FROM post",
              "SELECT id FROM post ORDER BY id LIMIT 1")) {
        assertThat(shop.plan(Map.of("query", query), 100).digesting().builder().digester())
            .as(query)
            .isNull();
      }
      assertThat(
              shop.plan(Map.of("query", "SELECT id, CONCAT(title, 'a@b') t FROM post"), 100)
                  .digesting()
                  .builder()
                  .digester())
          .isNotNull();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aLinkBetweenCollationsHasNoDigests(Engine engine) throws Exception {
    try (ShopPlanner shop = new ShopPlanner(engine, engine)) {
      shop.admin.execute(
          "CREATE TABLE exact (id INT PRIMARY KEY, code "
              + (engine.isLikeMySql() ? "CHAR(2) COLLATE utf8mb4_bin)" : "text)"));
      for (String parents : List.of("exact", "country")) {
        Map<String, String> keys =
            Map.of(
                "query",
                "SELECT code FROM " + parents,
                "nested",
                "brands",
                "nested.brands.query",
                "SELECT name FROM brand WHERE country = :code");
        assertThat(shop.plan(keys, 100).digesting().builder().digester() == null)
            .as(parents)
            .isEqualTo(parents.equals("exact"));
      }
    }
  }

  @Test
  void aJoinThatReachesFarMoreRowsThanTheQueryIsGivenUp() throws Exception {
    try (ShopPlanner shop = new ShopPlanner(Engine.MARIADB, Engine.MARIADB)) {
      shop.admin.execute(
          "CREATE TABLE wide (id INT PRIMARY KEY, kind INT, KEY (kind)); INSERT INTO wide SELECT seq, 1 FROM seq_1_to_700");
      Map<String, String> keys =
          Map.of(
              "query",
              "SELECT id, kind FROM wide",
              "nested",
              "alike",
              "nested.alike.query",
              "SELECT id FROM wide WHERE kind = :kind ORDER BY id LIMIT 3");
      Digester digester = shop.plan(keys, 100).digesting().builder().digester();
      assertThatThrownBy(() -> digester.list(ALL, 2000, true))
          .isInstanceOf(Digester.TooCostlyException.class);
    }
  }

  @Test
  void aSpanOfACompositeKeyIsReadToItsEndAndNoFurther() throws Exception {
    try (ShopPlanner shop = new ShopPlanner(Engine.POSTGRESQL, Engine.POSTGRESQL)) {
      shop.admin.execute(
          "create table t (a int, b int, primary key (a, b)); insert into t select 1, generate_series(1, 100000); analyze t");
      var span =
          KeyColumns.of("t", shop.table("t").reads().get(0).table().key())
              .between(shop.database.syntax(), "1:10", "1:20");
      String plan =
          shop.database.text(
              io.rowsync.database.Sql.of(
                      "EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) SELECT count(*) FROM t WHERE ")
                  .plus(span));
      JsonNode top = Json.parse(plan).at("/0/Plan");
      assertThat(top.path("Shared Hit Blocks").asInt() + top.path("Shared Read Blocks").asInt())
          .isBetween(1, 20);
    }
  }

  @Test
  void aRowThatIsReadAsOneValueIsHashedWhole() throws Exception {
    try (ShopPlanner shop = new ShopPlanner(Engine.POSTGRESQL, Engine.POSTGRESQL)) {
      Digester digester =
          shop.plan(Map.of("query", "select p.id, to_jsonb(p) whole from post p"), 100)
              .digesting()
              .builder()
              .digester();
      List<Digest> before = digester.digests(List.of(ALL), true);
      shop.admin.execute("update post set title = 'other'");
      assertThat(digester.digests(List.of(ALL), true)).isNotEqualTo(before);
    }
  }

  private static String change(Random random) {
    List<String> columns = List.copyOf(VALUES.keySet());
    String column = columns.get(random.nextInt(columns.size()));
    List<String> values = VALUES.get(column);
    int id = random.nextInt(ROWS);
    return switch (random.nextInt(8)) {
      case 0 -> "DELETE FROM t WHERE id = " + id;
      case 1, 2 -> "INSERT IGNORE INTO t (id) VALUES (" + id + ")";
      case 3 -> "UPDATE t SET n = CASE WHEN id = %d THEN 1 ELSE 0 END".formatted(id);
      default ->
          "UPDATE t SET %s = %s WHERE id = %d"
              .formatted(column, values.get(random.nextInt(values.size())), id);
    };
  }

  private static Digest sumOf(Map<String, Integer> hashes) {
    return new Digest(
        hashes.size(),
        hashes.keySet().stream().mapToLong(Long::parseLong).sum(),
        hashes.values().stream().mapToInt(hash -> hash).sum());
  }
}
