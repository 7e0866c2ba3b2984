package io.rowsync.e2e.documents;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.database.Database;
import io.rowsync.database.Sql;
import io.rowsync.database.TableName;
import io.rowsync.documents.build.Digester;
import io.rowsync.documents.build.Document;
import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.documents.plan.Plan;
import io.rowsync.e2e.fixture.OnEachDatabase;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.engine.parts.Layout;
import io.rowsync.engine.parts.MainTable;
import io.rowsync.engine.parts.Part;
import io.rowsync.source.config.SourceConfig;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** How a table's keys fall to the parts of a layout, with no Connect. */
class PartsIT {
  private static final int PARTS = 4;
  private static final int ROWS = 800;

  /** A key's columns, and their values for the number n. */
  private record Key(String columns, String values) {}

  @OnEachDatabase
  void eachKeyIsInOnePartAndThePartsAreEven(Pipeline pipeline) throws SQLException {
    createNumbers(pipeline, 2 * ROWS);
    List<Key> keys = new ArrayList<>();
    keys.add(new Key("a BIGINT", "n * n * n * 1024 - 5000000"));
    keys.add(new Key("a DECIMAL(12, 2)", "n / 4.0"));
    keys.add(
        new Key("a VARCHAR(40)", "CONCAT(n + 1000, CASE WHEN n % 2 = 0 THEN 'é:' ELSE 'E' END)"));
    keys.add(
        new Key("a INT, b VARCHAR(40)", "CASE WHEN n < 700 THEN 1 ELSE n END, CONCAT('b', n)"));
    if (pipeline.engine().isLikeMySql()) {
      keys.add(new Key("a BIGINT UNSIGNED", "18446744073709000000 + n * 10"));
      keys.add(new Key("a TIMESTAMP(3)", "FROM_UNIXTIME(1700000000 + n * 60.5)"));
      keys.add(new Key("a BINARY(4)", "UNHEX(LPAD(HEX(n * 99991), 8, '0'))"));
      keys.add(new Key("a ENUM('z', 'y'), b BIT(16)", "1 + n % 2, n"));
      keys.add(
          new Key("a CHAR(9) CHARACTER SET latin1, b DATE", "CONCAT('ü', n + 1000), '2020-02-29'"));
    } else {
      keys.add(new Key("a timestamptz", "to_timestamp(1700000000 + n * 60.5)"));
      keys.add(new Key("a uuid", "(lpad(to_hex(n), 4, '0') || left(md5(n::text), 28))::uuid"));
      keys.add(new Key("a bytea", "int8send(n * 99991)"));
      keys.add(new Key("a char(9), b text collate \"C\"", "n + 1000, 'ü'"));
    }
    SourceConfig config = new SourceConfig(pipeline.source().with("batch.max.rows", "70").config());
    try (Database database = new Database(config.connection())) {
      for (Key key : keys) {
        String table = "t" + keys.indexOf(key);
        String fill = "INSERT INTO " + table + " SELECT " + key.values() + " FROM numbers WHERE ";
        pipeline
            .sql()
            .execute(
                "CREATE TABLE %s (%s, PRIMARY KEY (%s))"
                    .formatted(
                        table, key.columns(), key.columns().contains(", b ") ? "a, b" : "a"));
        pipeline.sql().execute(fill + "n < " + ROWS);
        Plan plan = config.planner(database).table(new TableName("", table), "table");
        MainTable main = MainTable.of(database, plan).orElseThrow();
        Layout layout = Layout.of(main, PARTS);
        pipeline.sql().execute(fill + "n >= " + ROWS);

        assertThat(layout.bounds())
            .as(key.columns())
            .hasSize(key.columns().contains("ENUM") ? 0 : PARTS);
        List<String> all = plan.builder().keysAfter(null, 3 * ROWS).items();
        List<String> dealt = new ArrayList<>();
        for (int partition = 0; partition < PARTS; partition++) {
          Part part = new Part(layout, partition);
          List<String> own = readEveryWay(part.narrow(plan, main).digesting().builder(), all);
          assertThat(own)
              .as(key.columns())
              .hasSizeBetween(all.size() * 22 / 100, all.size() * 28 / 100);
          assertThat(all)
              .as(key.columns())
              .noneMatch(
                  one ->
                      part.place(one)
                          == (own.contains(one) ? Part.Place.ELSEWHERE : Part.Place.HERE));
          dealt.addAll(own);
        }
        assertThat(dealt.stream().sorted().toList())
            .as(key.columns())
            .hasSize(2 * ROWS)
            .isEqualTo(all.stream().sorted().toList());
      }
    }
  }

  /** These shares are in users' topics, so they must never change. */
  @OnEachDatabase
  void theHashIsAsItWas(Pipeline pipeline) throws SQLException {
    createNumbers(pipeline, 12);
    pipeline
        .sql()
        .execute(
            "CREATE TABLE words (w VARCHAR(9) PRIMARY KEY); INSERT INTO words SELECT CONCAT('é', n + 10) FROM numbers");

    assertThat(
            partsOfKeys(pipeline, "numbers").values().stream()
                .map(String::valueOf)
                .collect(joining()))
        .isEqualTo("013023120130");
    assertThat(
            partsOfKeys(pipeline, "words").values().stream()
                .map(String::valueOf)
                .collect(joining()))
        .isEqualTo(pipeline.engine().isLikeMySql() ? "101312211122" : "321120013301");
  }

  @OnEachDatabase
  void denseIntegersWithGapsAreEvenAndReadByRange(Pipeline pipeline) throws SQLException {
    createNumbers(pipeline, 200);
    pipeline
        .sql()
        .execute(
            "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t SELECT a.n * 200 + b.n FROM numbers a, numbers b WHERE a.n NOT BETWEEN 20 AND 99");

    Map<String, Integer> parts = partsOfKeys(pipeline, "t");

    assertThat(List.copyOf(parts.values())).isSorted();
    for (int partition = 0; partition < PARTS; partition++) {
      assertThat(Collections.frequency(parts.values(), partition)).isBetween(5700, 6300);
    }
    pipeline.sql().execute(pipeline.engine().isLikeMySql() ? "ANALYZE TABLE t" : "ANALYZE t");
    SourceConfig config =
        new SourceConfig(pipeline.source().with("batch.max.rows", "200").config());
    try (Database database = new Database(config.connection())) {
      Plan plan = config.planner(database).table(new TableName("", "t"), "table");
      MainTable main = MainTable.of(database, plan).orElseThrow();
      Layout layout = Layout.of(main, PARTS);
      pipeline.sql().execute("INSERT INTO t SELECT 50000 + n FROM numbers");
      for (int partition = 0; partition < PARTS; partition++) {
        Plan part = new Part(layout, partition).narrow(plan, main);
        long examined =
            database.inSnapshot(
                () -> {
                  long before = rowsExamined(database);
                  assertThat(ShopPlanner.walk(part.digesting().builder())).hasSizeGreaterThan(5700);
                  return rowsExamined(database) - before;
                });
        assertThat(examined).as("part %d", partition).isBetween(5700L, 9000L);
      }
    }
  }

  /** By this session, and on PostgreSQL within its transaction. */
  private static long rowsExamined(Database database) throws SQLException {
    String query =
        database.syntax().isMySql()
            ? "SHOW SESSION STATUS WHERE Variable_name IN ('Handler_read_next', 'Handler_read_rnd_next')"
            : "SELECT relname, pg_stat_get_xact_tuples_returned(oid) FROM pg_class WHERE relname IN ('t', 't_pkey')";
    return database.rows(Sql.of(query)).stream()
        .mapToLong(row -> Long.parseLong(row.text(1)))
        .sum();
  }

  /** In the keys' order. */
  private static Map<String, Integer> partsOfKeys(Pipeline pipeline, String table)
      throws SQLException {
    SourceConfig config = new SourceConfig(pipeline.source().config());
    try (Database database = new Database(config.connection())) {
      Plan plan = config.planner(database).table(new TableName("", table), "table");
      MainTable main = MainTable.of(database, plan).orElseThrow();
      Layout layout = Layout.of(main, PARTS);
      Map<String, Integer> parts = new LinkedHashMap<>();
      plan.builder().keysAfter(null, 100_000).items().forEach(key -> parts.put(key, -1));
      for (int partition = 0; partition < PARTS; partition++) {
        for (String key :
            new Part(layout, partition)
                .narrow(plan, main)
                .builder()
                .keysAfter(null, 100_000)
                .items()) {
          parts.put(key, partition);
        }
      }
      return parts;
    }
  }

  /** Gives the part's keys, on which a walk, builds and digests must agree. */
  private static List<String> readEveryWay(DocumentBuilder builder, List<String> all)
      throws SQLException {
    List<String> keys = builder.keysAfter(null, all.size()).items();
    assertThat(ShopPlanner.walk(builder)).extracting(Document::key).isEqualTo(keys);
    assertThat(builder.keysAfter(keys.get(99), 200).items()).isEqualTo(keys.subList(100, 300));
    List<String> some = IntStream.range(0, 64).mapToObj(i -> all.get(i * 25)).toList();
    DocumentBuilder.Built built = builder.build(some);
    assertThat(built.keysRead()).containsExactlyInAnyOrderElementsOf(some);
    assertThat(built.documents())
        .extracting(Document::key)
        .containsExactlyInAnyOrderElementsOf(some.stream().filter(keys::contains).toList());
    Digester.Span span = new Digester.Span(keys.get(99), null);
    Digester.Listing listing = builder.digester().list(span, all.size(), true);
    Digester.Digest digest = builder.digester().digests(List.of(span), true).get(0);
    assertThat(listing.keys().items()).isEqualTo(keys.subList(100, keys.size()));
    assertThat(digest.rows()).isEqualTo(keys.size() - 100);
    assertThat(digest.hashSum())
        .isEqualTo(listing.hashes().values().stream().mapToInt(hash -> hash).sum());
    return keys;
  }

  private static void createNumbers(Pipeline pipeline, int count) {
    pipeline
        .sql()
        .execute(
            "CREATE TABLE numbers (n BIGINT PRIMARY KEY); INSERT INTO numbers VALUES "
                + IntStream.range(0, count).mapToObj(n -> "(" + n + ")").collect(joining(",")));
  }
}
