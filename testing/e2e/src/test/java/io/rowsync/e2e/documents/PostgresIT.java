package io.rowsync.e2e.documents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.Json;
import io.rowsync.database.Catalog;
import io.rowsync.database.ConnectionSettings;
import io.rowsync.database.Database;
import io.rowsync.database.SchemaChangedException;
import io.rowsync.database.Sql;
import io.rowsync.database.SqlErrors;
import io.rowsync.database.TableName;
import io.rowsync.documents.build.Document;
import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.documents.plan.Plan;
import io.rowsync.stack.Engine;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What could make PostgreSQL lose rows, hold up others or read too much, with no Connect. */
class PostgresIT {
  private static final Map<String, String> ITEMS_WITH_TAGS =
      Map.of(
          "query", "SELECT * FROM item",
          "nested", "tags",
          "nested.tags.query", "SELECT label FROM tag WHERE item_id = :id");

  private ShopPlanner shop;

  @BeforeEach
  void openShop() throws IOException {
    shop = new ShopPlanner(Engine.POSTGRESQL, Engine.POSTGRESQL);
  }

  @AfterEach
  void closeShop() {
    shop.close();
  }

  @Test
  void aTableThatIsRewrittenUnderTheSnapshotIsNotTakenForEmpty() {
    assertThatThrownBy(
            () ->
                shop.database.inSnapshot(
                    () -> {
                      ask("SELECT count(*) FROM item");
                      shop.admin.execute("ALTER TABLE vote ALTER stars TYPE bigint");
                      assertThat(ask("SELECT count(*) FROM vote")).isEqualTo("0");
                      return true;
                    }))
        .hasMessageContaining("rewritten")
        .matches(error -> SqlErrors.isTransient((Exception) error));
  }

  @Test
  void noTransactionOutlivesABuildEvenOneThatFails() throws SQLException {
    DocumentBuilder builder = builder(ITEMS_WITH_TAGS);
    String state =
        "SELECT state FROM pg_stat_activity WHERE pid = " + ask("SELECT pg_backend_pid()");
    // More runs than the driver needs by default to keep a statement's plan.
    for (int run = 0; run < 8; run++) {
      assertThat(builder.build(List.of("1")).documents()).hasSize(1);
    }
    assertThat(shop.admin.query(state)).containsExactly(Map.of("state", "idle"));

    shop.admin.execute("ALTER TABLE item ADD colour text DEFAULT 'red'");

    assertThatThrownBy(() -> builder.build(List.of("1")))
        .isInstanceOf(SchemaChangedException.class);
    assertThat(shop.admin.query(state)).containsExactly(Map.of("state", "idle"));
    assertThat(ShopPlanner.documents(builder(ITEMS_WITH_TAGS)).get("1").path("colour").asText())
        .isEqualTo("red");
  }

  @Test
  void sessionsOnlyReadAndGiveUpOnLocksAndSlowQueries() throws SQLException {
    shop.admin.execute("BEGIN; LOCK TABLE tag");
    try (Database impatient = connect(io.rowsync.stack.Database.ADMIN, Duration.ofSeconds(3))) {
      assertThatThrownBy(() -> impatient.rows(Sql.of("DELETE FROM item RETURNING id")))
          .hasMessageContaining("read-only");
      assertThatThrownBy(() -> impatient.rows(Sql.of("SELECT * FROM tag")))
          .matches(error -> SqlErrors.isTransient((Exception) error));
      assertThat(impatient.rows(Sql.of("SHOW statement_timeout")).get(0).text(0)).isEqualTo("3s");
      assertThatThrownBy(
              () ->
                  impatient.rows(
                      Sql.of("SELECT pg_cancel_backend(pg_backend_pid()), pg_sleep(60)")))
          .matches(error -> SqlErrors.isTooSlow((Exception) error));
    }
  }

  @Test
  void rowsThatAPolicyHidesAreAnErrorUnlessTheUserAsksForThat() throws SQLException {
    DocumentBuilder planned = builder(ITEMS_WITH_TAGS);
    shop.admin.execute(
        "ALTER TABLE tag ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON tag USING (id = 1)");

    assertThatThrownBy(() -> planned.build(List.of("1")))
        .hasMessageContaining("row-level security");
    assertThatThrownBy(() -> builder(ITEMS_WITH_TAGS)).hasMessageContainingAll("tag", "BYPASSRLS");

    setForReader("row_security = on");
    assertThat(ShopPlanner.documents(builder(ITEMS_WITH_TAGS)).get("1").findValuesAsText("label"))
        .containsExactly("steel");
  }

  @Test
  void theRolesZoneAndPathApplyButNotItsFormats() throws SQLException {
    setForReader(
        "timezone = 'America/St_Johns'",
        "search_path = " + shop.name + "_other, public",
        "DateStyle = German",
        "bytea_output = escape",
        "standard_conforming_strings = off");

    Map<String, JsonNode> documents =
        ShopPlanner.documents(
            builder(
                Map.of(
                    "query",
                    "SELECT to_char(ts, 'HH24:MI') AS local, ts, day, ARRAY[bin] AS bins, '\\' AS slash,"
                        + " timestamptz '0001-01-01 00:00Z' AS first FROM sample JOIN stock USING (item_id)")));

    assertThat(documents.get("1"))
        .isEqualTo(
            Json.parse(
                """
                {"local": "20:30", "ts": "2025-01-01T00:00:00.000001Z", "day": "1950-01-01",
                 "bins": ["AP8="], "slash": "\\\\", "first": "0001-01-01T00:00:00Z"}"""));
  }

  @Test
  void listsPartitionedTablesButNoPartitionsOrViews() throws SQLException {
    Catalog catalog = new Catalog(shop.database);
    shop.admin.execute("ANALYZE event");

    assertThat(catalog.tables())
        .map(TableName::toString)
        .contains("public.event", "public.Mixed", shop.name + "_other.stock")
        .doesNotContain("public.event_old", "public.live_item", "pg_catalog.pg_class");
    assertThat(catalog.estimatedRows(new TableName("public", "event"))).isEqualTo(3);
  }

  @Test
  void aKeyWhoseLabelWasRenamedIsNoLongerAKey() throws SQLException {
    Map<String, String> sizes = Map.of("query", "SELECT k FROM by_size");
    DocumentBuilder before = builder(sizes);
    shop.admin.execute("ALTER TYPE size RENAME VALUE 'small' TO 'tiny'");

    assertThatThrownBy(() -> before.keysAfter(null, 1)).isInstanceOf(SchemaChangedException.class);
    assertThat(Stream.of("small", "tiny").filter(builder(sizes)::isKey)).containsExactly("tiny");
  }

  @Test
  void pagesBatchesAndPollsReadOnlyTheirOwnRows() throws SQLException {
    shop.admin.execute(
        """
        create table line (shop int, n int, updated_at timestamptz, primary key (shop, n));
        create index on line (updated_at, shop, n);
        insert into line select 1, n, now() - interval '1 hour' from generate_series(1, 50000) n;
        analyze line""");
    Plan plan = shop.plan(Map.of("query", "SELECT n FROM line"), 10);

    long rowsRead =
        shop.database.inSnapshot(
            () -> {
              assertThat(plan.builder().documentsAfter("1:25000").items()).hasSize(10);
              assertThat(plan.builder().build(List.of("1:7", "1:40000")).documents()).hasSize(2);
              assertThat(shop.polled(plan, () -> {})).isEmpty();
              return Long.parseLong(
                  ask(
                      "SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class"
                          + " WHERE relname IN ('line', 'line_pkey', 'line_updated_at_shop_n_idx')"));
            });

    assertThat(rowsRead).isBetween(12L, 1000L);
  }

  @Test
  void moreKeysThanAStatementCanBindAreBuiltInParts() throws SQLException {
    DocumentBuilder builder =
        shop.plan(Map.of("query", "SELECT n AS _id FROM generate_series(1, 70000) n"), 10)
            .builder();
    List<String> keys = IntStream.rangeClosed(1, 70_000).mapToObj(String::valueOf).toList();

    DocumentBuilder.Built built = builder.build(keys);

    assertThat(built.documents()).map(Document::key).isNotEmpty().isEqualTo(built.keysRead());
  }

  @Test
  void rowsThatOverflowOneFetchAreReadInSmallerBatches() throws SQLException {
    shop.admin.execute("INSERT INTO item (id) SELECT generate_series(5, 80)");
    DocumentBuilder builder =
        builder(Map.of("query", "SELECT repeat('x', 1000000) AS large FROM item"));

    assertThat(builder.documentsAfter(null).items()).hasSizeBetween(1, 16);
  }

  @Test
  void theDriverIsShownNoUrlThatItWouldLog() {
    for (String url :
        List.of(
            "jdbc:postgresql://name:hunter2@127.0.0.1/shop",
            "jdbc:postgresql://127.0.0.1/shop/?password=hunter2",
            "jdbc:postgresql://127.0.0.1?password=hunter2",
            "jdbc:postgresql://" + "long-name.".repeat(20) + "invalid?password=hunter2")) {
      try (Database database =
          new Database(new ConnectionSettings(url, null, null, Duration.ofSeconds(1)))) {
        assertThatThrownBy(() -> database.rows(Sql.of("SELECT 1")))
            .hasMessageContaining("must look like")
            .hasMessageNotContaining("hunter2");
      }
    }
  }

  @Test
  void aUrlThatTheDriverCannotReadIsNotQuoted() {
    String url = shop.connection().get("connection.url") + "&password=hunter2%";
    try (Database database =
        new Database(new ConnectionSettings(url, null, null, Duration.ofSeconds(1)))) {
      assertThatThrownBy(() -> database.rows(Sql.of("SELECT 1")))
          .hasMessageContaining("%25")
          .hasMessageNotContaining("hunter2")
          .hasNoCause();
    }
  }

  private DocumentBuilder builder(Map<String, String> keys) throws SQLException {
    return shop.plan(keys, 100).builder();
  }

  private String ask(String query) throws SQLException {
    return shop.database.rows(Sql.of(query)).get(0).text(0);
  }

  private Database connect(String user, Duration timeout) {
    Map<String, String> settings = shop.connection();
    return new Database(
        new ConnectionSettings(
            settings.get("connection.url"), user, settings.get("connection.password"), timeout));
  }

  /** Takes effect with the next connection, and only in this test's database. */
  private void setForReader(String... settings) {
    for (String setting : settings) {
      shop.admin.execute(
          "ALTER ROLE "
              + io.rowsync.stack.Database.READER
              + " IN DATABASE "
              + shop.name
              + " SET "
              + setting);
    }
    shop.database.close();
  }
}
