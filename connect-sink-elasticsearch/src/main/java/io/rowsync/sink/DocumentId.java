package io.rowsync.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowsync.record.RoutedId;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** A document's id and routing, from a record's key. */
record DocumentId(String id, @Nullable String routing) {
  private static final int MAX_BYTES = 512;
  private static final Set<String> ROUTED_FIELDS = Set.of(RoutedId.ID, RoutedId.ROUTING);

  DocumentId {
    if (id.isEmpty()) {
      throw new DataException("The key is empty, and Elasticsearch has no empty id.");
    }
    if (id.length() > MAX_BYTES / 3 && id.getBytes(UTF_8).length > MAX_BYTES) {
      throw new DataException("The id is longer than Elasticsearch's " + MAX_BYTES + " bytes.");
    }
  }

  static DocumentId of(@Nullable Object key) {
    if (key instanceof String text) {
      if (text.startsWith("Struct{id=") && text.contains(",routing=")) {
        throw new DataException(
            "StringConverter has flattened a routed key. Set key.converter to"
                + " io.rowsync.json.DocumentConverter on the source and the sink.");
      }
      return new DocumentId(text, null);
    }
    Map<?, ?> fields =
        key instanceof Struct struct
            ? fields(struct)
            : key instanceof Map<?, ?> map ? map : Map.of();
    if (fields.keySet().equals(ROUTED_FIELDS)) {
      Object routing = fields.get(RoutedId.ROUTING);
      return new DocumentId(text(fields.get(RoutedId.ID)), routing == null ? null : text(routing));
    }
    return new DocumentId(text(fields.size() == 1 ? fields.values().iterator().next() : key), null);
  }

  private static Map<String, @Nullable Object> fields(Struct struct) {
    Map<String, @Nullable Object> fields = new HashMap<>();
    struct.schema().fields().forEach(field -> fields.put(field.name(), struct.get(field)));
    return fields;
  }

  private static String text(@Nullable Object key) {
    if (key instanceof BigDecimal decimal && Math.abs((long) decimal.scale()) < MAX_BYTES) {
      return decimal.toPlainString();
    }
    if (key instanceof String || key instanceof Number || key instanceof Boolean) {
      return key.toString();
    }
    throw new DataException(
        "The key is %s, but an id needs text, a number or a struct of one such field. Give the records such a key, or set %s=true."
            .formatted(
                key == null ? "null" : "a " + key.getClass().getSimpleName(),
                SinkConfig.KEY_IGNORE));
  }
}
