package io.rowsync.e2e.documents;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.database.Catalog;
import io.rowsync.database.LastWrite;
import io.rowsync.database.TableName;
import io.rowsync.source.feed.Stillness;
import io.rowsync.source.feed.TableWrites;
import io.rowsync.stack.Engine;
import io.rowsync.time.Time;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the servers tell of writes. The task's clock moves only when the test moves it. */
class TableWritesIT {
  private static final int TABLES = 200;

  private long millis;
  private final Time time =
      new Time() {
        @Override
        public long nanos() {
          return TimeUnit.MILLISECONDS.toNanos(millis);
        }

        @Override
        public Instant now() {
          return Instant.ofEpochMilli(millis);
        }
      };

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void stillnessEndsAtAWriteOrAfterAWhile(Engine engine) throws Exception {
    try (ShopPlanner shop = new ShopPlanner(engine, engine)) {
      shop.admin.execute(
          """
          CREATE TABLE quiet (id INT PRIMARY KEY);
          CREATE TABLE busy (id INT PRIMARY KEY);
          CREATE TABLE other_engine (id INT PRIMARY KEY) ENGINE=MEMORY;
          CREATE VIEW viewed AS SELECT id FROM quiet;
          INSERT INTO busy VALUES (1), (2)
          """);
      Catalog catalog = new Catalog(shop.database);
      TableWrites writes = new TableWrites(catalog, time);
      TableName busyTable = new TableName(shop.name, "busy");
      Stillness busy = writes.watch(List.of(busyTable));
      Stillness quiet = writes.watch(List.of(new TableName(shop.name, "quiet")));
      Stillness unreported = writes.watch(List.of(new TableName(shop.name, "other_engine")));
      Stillness view = writes.watch(List.of(new TableName(shop.name, "viewed")));
      assertThat(isStillAfterASecond(quiet)).as("among few tables").isFalse();
      Stillness missing =
          writes.watch(
              IntStream.range(4, TABLES).mapToObj(i -> new TableName(shop.name, "t" + i)).toList());
      Awaitility.await()
          .pollInSameThread()
          .until(() -> !lastWrite(catalog, busyTable).mayHideAnother());
      assertThat(isStillAfterASecond(quiet)).as("before the server has said so twice").isFalse();

      assertThat(List.of(quiet, busy)).allMatch(this::isStillAfterASecond);
      assertThat(List.of(unreported, view, missing)).noneMatch(this::isStillAfterASecond);

      // The second delete usually falls in the second of the first.
      for (int id = 1; id <= 2; id++) {
        shop.admin.execute("DELETE FROM busy WHERE id = " + id);
        assertThat(isStillAfterASecond(busy)).isFalse();
      }

      long since = millis;
      millis += 19_999;
      assertThat(quiet.lastsSince(since)).isTrue();
      millis++;
      assertThat(quiet.lastsSince(since)).isFalse();
    }
  }

  private boolean isStillAfterASecond(Stillness stillness) {
    long since = ++millis;
    millis += 1000;
    return stillness.lastsSince(since);
  }

  private static LastWrite lastWrite(Catalog catalog, TableName table) throws SQLException {
    return catalog.lastWrites(Set.of(table)).get(table);
  }
}
