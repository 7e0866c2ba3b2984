package io.rowsync.bench.chaos;

import java.util.Map;

/** The tables and documents that some {@link DataFault}s need, and that the examples lack. */
final class Warehouse {
  static final String TABLES =
      table("parcel", "status INT NOT NULL")
          + table("label", "code VARCHAR(20) NOT NULL")
          + table("shelf", "aisle INT NOT NULL");

  /** The two topics of parcels fill one index. */
  static final Map<String, String> DOCUMENTS =
      Map.of(
          "documents", "parcel_packed,parcel_sent,label,shelf",
          "documents.parcel_packed.query", "SELECT name, status FROM parcel WHERE status = 1",
          "documents.parcel_sent.query", "SELECT name, status FROM parcel WHERE status = 2",
          "documents.label.query", "SELECT name, code FROM label",
          "documents.shelf.query", "SELECT name, aisle FROM shelf");

  private Warehouse() {}

  /** An index template, so that labels with letters are also refused by an index that is new. */
  static Map<String, ?> labelTemplate(String index) {
    var fields = Map.of("properties", Map.of("code", Map.of("type", "integer")));
    return Map.of("index_patterns", index, "template", Map.of("mappings", fields));
  }

  private static String table(String name, String column) {
    return """
        CREATE TABLE %s (
          id INT NOT NULL PRIMARY KEY,
          name VARCHAR(100) NOT NULL,
          %s,
          updated_at TIMESTAMP(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6),
          KEY (updated_at)
        );
        """
        .formatted(name, column);
  }
}
