package io.rowsync.e2e.documents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowsync.database.ConnectionSettings;
import io.rowsync.database.Database;
import io.rowsync.database.Sql;
import io.rowsync.database.SqlErrors;
import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Shared;
import io.rowsync.source.config.SourceConfig;
import io.rowsync.stack.Engine;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the drivers for MySQL and MariaDB would do of their own accord. */
class DriversIT {
  private static final String READER = io.rowsync.stack.Database.READER;

  @Test
  void theSessionLastsWhenTheFirstHostComesBack() throws Exception {
    try (ShopPlanner shop = new ShopPlanner(Engine.MYSQL, Engine.MYSQL)) {
      // The first host is "down" for as long as its user does not exist.
      String user = shop.name + "_first";
      String url =
          "jdbc:mysql://(host=127.0.0.1,port=%1$d,user=%2$s,password=secret),127.0.0.1:%1$d/?allowPublicKeyRetrieval=true"
              .formatted(Shared.database(Engine.MYSQL).port(), user);
      try (Database database = open(Shared.database(Engine.MYSQL), url)) {
        assertThat(select(database, "CURRENT_USER()")).doesNotStartWith(user);
        shop.admin.execute("CREATE USER " + user + "@localhost IDENTIFIED BY 'secret'");

        for (int i = 0; i < 60; i++) {
          assertThat(select(database, "@@time_zone")).isEqualTo("+00:00");
        }
      }
    }
  }

  @Test
  void aLostConnectionIsNotReplacedByOneWithoutTheSession() throws Exception {
    var server = Shared.database(Engine.MARIADB);
    try (ShopPlanner shop = new ShopPlanner(Engine.MARIADB, Engine.MARIADB);
        Database database =
            open(server, "jdbc:mariadb:sequential://127.0.0.1:" + server.port() + "/")) {
      shop.admin.execute("KILL " + select(database, "CONNECTION_ID()"));

      assertThatExceptionOfType(SQLException.class)
          .isThrownBy(() -> database.inSnapshot(() -> select(database, "1")))
          .matches(SqlErrors::isTransient);
      assertThat(select(database, "@@time_zone")).isEqualTo("+00:00");
    }
  }

  @Test
  void aRowLimitInTheUrlHidesNoRow() throws Exception {
    try (ShopPlanner shop = new ShopPlanner(Engine.MYSQL, Engine.MYSQL, "&maxRows=1")) {
      assertThat(shop.database.rows(Sql.of("SELECT id FROM tag"))).hasSize(4);
    }
  }

  @Test
  void aServerInOfflineModeIsAnOutage(Pipeline pipeline) {
    var server = pipeline.use(pipeline.ownStack().database(Engine.MYSQL));
    pipeline.sql().execute("SET GLOBAL offline_mode = ON");

    try (Database database = open(server, server.url(pipeline.name()))) {
      assertThatExceptionOfType(SQLException.class)
          .isThrownBy(() -> select(database, "1"))
          .withMessageContaining("offline mode")
          .matches(SqlErrors::isTransient);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void aStatementAboveThePacketLimitIsSplitOrRefused(Engine engine, Pipeline pipeline)
      throws SQLException {
    var server = pipeline.use(pipeline.ownStack().database(engine));
    pipeline
        .sql()
        .execute(
            "CREATE TABLE t (id VARCHAR(700) PRIMARY KEY); INSERT INTO t VALUES (REPEAT('0', 700));"
                + " SET GLOBAL max_allowed_packet = 65536");
    var config =
        new SourceConfig(
            Map.of(
                "connection.url",
                server.url(pipeline.name()),
                "connection.user",
                READER,
                "connection.password",
                server.password(),
                "kafka.bootstrap.servers",
                "unused",
                "documents",
                "d",
                "documents.d.query",
                "SELECT id FROM t"));
    try (Database database = new Database(config.connection())) {
      DocumentBuilder builder = config.planner(database).query(config.documents().get(0)).builder();
      List<String> keys = IntStream.range(0, 256).mapToObj("%0700d"::formatted).toList();

      DocumentBuilder.Built built = builder.build(keys);

      assertThat(built.documents()).hasSize(1);
      assertThat(built.keysRead()).isEqualTo(keys.subList(0, 64));
      assertThatThrownBy(() -> builder.build(List.of("x".repeat(5_000_000))))
          .hasMessageContaining("max_allowed_packet of 65536 bytes");
    }
  }

  private static Database open(io.rowsync.stack.Database server, String url) {
    return new Database(
        new ConnectionSettings(url, READER, server.password(), Duration.ofMinutes(1)));
  }

  private static String select(Database database, String expression) throws SQLException {
    return database.rows(Sql.of("SELECT " + expression)).get(0).text(0);
  }
}
