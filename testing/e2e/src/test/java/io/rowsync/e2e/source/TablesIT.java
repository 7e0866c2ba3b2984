package io.rowsync.e2e.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.connect.ConnectorConfig;
import io.rowsync.e2e.fixture.InEachMode;
import io.rowsync.e2e.fixture.OnEachDatabase;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.stack.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

class TablesIT {
  @InEachMode
  void spreadsMatchingTablesOverTasksAndPicksUpNewOnes(Pipeline pipeline) {
    Stream.of("shop_a", "shop_b", "shop_c", "shop_secret", "Named", "other")
        .forEach(table -> create(pipeline, table));
    ConnectorConfig source =
        pipeline
            .source()
            .with("table.include.list", "shop_.*,Named")
            .with("table.exclude.list", ".*secret")
            .with("table.poll.interval.ms", "300")
            .with("tasks.max", "3");
    pipeline.start(source, pipeline.sink());
    List<String> tables = new ArrayList<>(List.of("shop_a", "shop_b", "shop_c", "Named"));
    tables.forEach(
        table ->
            pipeline.awaitDocuments(table, "{\"1\": {\"id\": 1, \"origin\": \"" + table + "\"}}"));
    assertThat(pipeline.connect().status(source.name()).path("tasks")).hasSize(3);

    create(pipeline, "shop_0");
    tables.add("shop_0");
    pipeline.awaitCount("shop_0", 1);
    tables.forEach(
        table ->
            pipeline.sql().execute("INSERT INTO " + Sql.quote(table) + " VALUES (2, 'later')"));

    tables.forEach(table -> pipeline.awaitCount(table, 2));
    assertThat(pipeline.written("shop_secret")).isZero();
    assertThat(pipeline.written("other")).isZero();
  }

  @OnEachDatabase
  void startsOnAnEmptyDatabase(Pipeline pipeline) {
    pipeline.sql();
    pipeline.post(pipeline.source().with("table.poll.interval.ms", "300"));
    pipeline.start(pipeline.sink());

    create(pipeline, "first");

    pipeline.awaitCount("first", 1);
  }

  @InEachMode
  void followsAddedAndDroppedColumnsWithoutARestart(Pipeline pipeline) {
    create(pipeline, "t");
    pipeline.start();
    pipeline.awaitCount("t", 1);

    pipeline
        .sql()
        .execute(
            """
        ALTER TABLE t ADD COLUMN price DECIMAL(5, 2) DEFAULT 1.25%s;
        INSERT INTO t (id, price, origin) VALUES (2, 9.99, 'new');
        """
                .formatted(pipeline.engine().isLikeMySql() ? " AFTER id" : ""));
    pipeline.awaitDocuments(
        "t",
        """
        {"1": {"id": 1, "price": 1.25, "origin": "t"}, "2": {"id": 2, "price": 9.99, "origin": "new"}}
        """);
    assertThat(pipeline.search().mapping(pipeline.index("t")).at("/price/type").asText())
        .isEqualTo("double");

    pipeline.sql().execute("ALTER TABLE t DROP COLUMN origin; INSERT INTO t VALUES (3, 0.01)");
    pipeline.awaitDocuments(
        "t",
        """
        {"1": {"id": 1, "price": 1.25}, "2": {"id": 2, "price": 9.99}, "3": {"id": 3, "price": 0.01}}
        """);
  }

  @InEachMode
  void quotesTheNamesOfTablesAndColumns(Pipeline pipeline) {
    pipeline
        .sql()
        .execute(
            """
        CREATE TABLE `order` (`key` INT PRIMARY KEY, `a ``b`` "c"?` INT, `名前` TEXT);
        INSERT INTO `order` VALUES (1, 2, 'x');
        """);

    pipeline.start();

    pipeline.awaitDocuments(
        "order",
        """
        {"1": {"key": 1, "a `b` \\"c\\"?": 2, "名前": "x"}}
        """);
  }

  private static void create(Pipeline pipeline, String table) {
    pipeline
        .sql()
        .execute(
            "CREATE TABLE "
                + Sql.quote(table)
                + " (id INT AUTO_INCREMENT PRIMARY KEY, origin VARCHAR(20))");
    pipeline.sql().update("INSERT INTO " + Sql.quote(table) + " VALUES (1, ?)", table);
  }
}
