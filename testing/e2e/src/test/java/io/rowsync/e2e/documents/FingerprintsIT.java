package io.rowsync.e2e.documents;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.database.Catalog;
import io.rowsync.database.TableName;
import io.rowsync.stack.Engine;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the servers tell a mere reader of changes to a definition. */
class FingerprintsIT {
  private static final List<String> MYSQL_CHANGES =
      List.of(
          "ALTER TABLE t MODIFY name TEXT COLLATE utf8mb4_bin",
          "ALTER TABLE t MODIFY v BIGINT",
          "ALTER TABLE t MODIFY v BIGINT NOT NULL",
          "ALTER TABLE t MODIFY v BIGINT NOT NULL FIRST",
          "ALTER TABLE t MODIFY at TIMESTAMP(6) NULL ON UPDATE NOW(6)",
          "ALTER TABLE t DROP PRIMARY KEY, ADD PRIMARY KEY (v, id)",
          "ALTER TABLE t DROP PRIMARY KEY, ADD PRIMARY KEY (id, v)");
  private static final List<String> POSTGRES_CHANGES =
      List.of(
          "ALTER TABLE t ALTER name TYPE text COLLATE \"C\"",
          "ALTER TABLE t ALTER v TYPE bigint",
          "ALTER TABLE t ALTER v SET NOT NULL",
          "ALTER TABLE t RENAME at TO updated_at",
          "ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (v, id)",
          "create table heir () inherits (t)");

  @ParameterizedTest
  @EnumSource
  void aFingerprintChangesWithItsTablesDefinitionAlone(Engine engine) throws Exception {
    try (ShopPlanner shop = new ShopPlanner(engine, engine)) {
      shop.admin.execute(
          """
          CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v INT, name TEXT, at TIMESTAMP(6) NULL, KEY (id));
          CREATE TABLE `T` (id INT PRIMARY KEY);
          CREATE VIEW viewed AS SELECT id FROM `T`""");
      Catalog catalog = new Catalog(shop.database);
      String schema = catalog.defaultDatabase();
      Set<TableName> tables =
          Stream.of("t", "T", "viewed", "missing")
              .map(name -> new TableName(schema, name))
              .collect(toSet());
      Map<TableName, String> together = catalog.fingerprints(tables);
      for (TableName table : tables) {
        assertThat(catalog.fingerprints(Set.of(table))).containsEntry(table, together.get(table));
      }

      assertThat(
              changedBy(
                  "INSERT INTO t (v) VALUES (1); "
                      + (engine.isLikeMySql() ? "ANALYZE TABLE t" : "ANALYZE t"),
                  shop,
                  tables))
          .isEmpty();
      for (String change : engine.isLikeMySql() ? MYSQL_CHANGES : POSTGRES_CHANGES) {
        assertThat(changedBy(change, shop, tables)).as(change).containsExactly("t");
      }
      assertThat(changedBy("CREATE INDEX by_v ON t (v)", shop, tables)).containsExactly("t");
      // MySQL and MariaDB show this user only a view's columns.
      String query = engine.isLikeMySql() ? "id, 1 AS one FROM `T`" : "id FROM `T` WHERE id > 1";
      assertThat(changedBy("CREATE OR REPLACE VIEW viewed AS SELECT " + query, shop, tables))
          .containsExactly("viewed");
    }
  }

  private static List<String> changedBy(String sql, ShopPlanner shop, Set<TableName> tables)
      throws SQLException {
    Catalog catalog = new Catalog(shop.database);
    Map<TableName, String> before = catalog.fingerprints(tables);
    shop.admin.execute(sql);
    Map<TableName, String> after = catalog.fingerprints(tables);
    return tables.stream()
        .filter(table -> !after.get(table).equals(before.get(table)))
        .map(TableName::name)
        .toList();
  }
}
