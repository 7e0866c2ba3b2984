package io.rowsync.e2e.documents;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Json;
import io.rowsync.e2e.fixture.InEachMode;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.stack.Sql;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A joined and nested document under random writes, against one plain query for each row. */
class RandomWritesIT {
  private static final long SEED = 20_220_812;
  private static final int ROUNDS = 3;
  private static final int WRITES_PER_ROUND = 600;
  private static final Pattern NUMBER_BELOW = Pattern.compile("#(\\d+)");

  private static final String DOCUMENT =
      """
      item.query = SELECT i.name, b.name brand, g.labels FROM item i \
      LEFT JOIN brand b ON b.id = i.brand_id LEFT JOIN (SELECT item_id, \
      GROUP_CONCAT(label ORDER BY id) labels FROM tag GROUP BY item_id) g ON g.item_id = i.id \
      WHERE i.active = 1
      item.fields.labels = array:,
      item.nested = shelves
      item.nested.shelves.query = SELECT code FROM item_shelf WHERE item_id = :id ORDER BY code DESC
      item.nested.shelves.nested = shelf
      item.nested.shelves.nested.shelf.query = SELECT name FROM shelf WHERE code = :code
      item.nested.shelves.nested.shelf.single = true
      """;

  /** Each #N becomes a random number below N. */
  private static final List<String> WRITES =
      List.of(
          "REPLACE INTO item (id, name, brand_id) VALUES (1 + #60, 'i#999', #6)",
          "INSERT IGNORE INTO item (id, name, brand_id) VALUES (1 + #60, 'i#999', #6)",
          "UPDATE item SET brand_id = NULLIF(#6, 0) WHERE id = #60",
          "UPDATE item SET active = 1 - active WHERE id = #60",
          "UPDATE IGNORE item SET id = 1 + #60 WHERE id = #60",
          "DELETE FROM item WHERE id = #90",
          "REPLACE INTO brand (id, name) VALUES (#6, 'b#999')",
          "DELETE FROM brand WHERE id = #30",
          "INSERT INTO tag (item_id, label) VALUES (#60, 't#999'), (#60, 't#999')",
          "UPDATE tag SET item_id = #60 WHERE item_id = #60",
          "UPDATE tag SET label = 't#999', updated_at = updated_at WHERE id = #200",
          "DELETE FROM tag WHERE item_id = #120",
          "REPLACE INTO shelf (code, name) VALUES ('s#8', 'n#999')",
          "DELETE FROM shelf WHERE code = 's#40'",
          "INSERT IGNORE INTO item_shelf VALUES (#60, 'S#8'), (#60, 's#8')",
          "DELETE FROM item_shelf WHERE item_id = #120",
          "BEGIN; DELETE FROM tag; UPDATE brand SET name = 'undone'; ROLLBACK");

  @InEachMode
  void indexEqualsTheTablesOnceWritesStop(Pipeline pipeline) {
    Items.create(pipeline);
    ConnectorConfig source = Items.source(pipeline, DOCUMENT).with("batch.max.rows", "16");
    pipeline.start(source, pipeline.sink());
    var random = new Random(SEED);
    for (int round = 0; round < ROUNDS; round++) {
      for (int write = 0; write < WRITES_PER_ROUND; write++) {
        pipeline
            .sql()
            .execute(
                NUMBER_BELOW
                    .matcher(WRITES.get(random.nextInt(WRITES.size())))
                    .replaceAll(
                        bound -> String.valueOf(random.nextInt(Integer.parseInt(bound.group(1))))));
        if (round == 1 && write == WRITES_PER_ROUND / 2) {
          pipeline.connect().restartTasks(source.name());
        }
      }
      pipeline.awaitDocuments("item", expected(pipeline.sql()));
    }
  }

  private static Map<String, JsonNode> expected(Sql sql) {
    var documents = new TreeMap<String, JsonNode>();
    for (Map<String, String> item :
        sql.query("SELECT id, name, brand_id FROM item WHERE active = 1")) {
      String id = item.get("id");
      ObjectNode document = Json.MAPPER.createObjectNode().put("name", item.get("name"));
      List<String> brand = column(sql, "SELECT name FROM brand WHERE id = ?", item.get("brand_id"));
      document.put("brand", brand.isEmpty() ? null : brand.get(0));
      List<String> labels = column(sql, "SELECT label FROM tag WHERE item_id = ? ORDER BY id", id);
      document.set("labels", labels.isEmpty() ? null : Json.MAPPER.valueToTree(labels));
      ArrayNode shelves = document.putArray("shelves");
      for (String code :
          column(sql, "SELECT code FROM item_shelf WHERE item_id = ? ORDER BY code DESC", id)) {
        ObjectNode place = shelves.addObject().put("code", code).putNull("shelf");
        column(sql, "SELECT name FROM shelf WHERE code = ?", code)
            .forEach(name -> place.putObject("shelf").put("name", name));
      }
      documents.put(id, document);
    }
    return documents;
  }

  private static List<String> column(Sql sql, String query, String value) {
    return sql.query(query, value).stream().map(row -> row.values().iterator().next()).toList();
  }
}
