package io.rowsync.sink.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.record.FieldType;
import io.rowsync.record.FormattedDate;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** The generated mapping of each scalar type. None refuses a value that its column can hold. */
final class FieldMappings {
  /** Lucene refuses a whole document for one term above 32,766 bytes. */
  private static final int MAX_KEYWORD_CHARS = 8191;

  private FieldMappings() {}

  static JsonNode of(Schema scalar, boolean readsGeoJsonPoints) {
    String pattern = FormattedDate.pattern(scalar);
    if (pattern != null) {
      // The further formats are for queries.
      return type("date")
          .put("format", pattern + "||strict_date_optional_time||epoch_millis")
          .put("locale", "en");
    }
    return switch (Objects.requireNonNull(FieldType.of(scalar))) {
      case LONG -> type("long");
      case UNSIGNED_LONG -> type("unsigned_long");
      case FLOAT -> type("float");
      case DOUBLE, DECIMAL -> type("double");
      case BOOLEAN -> type("boolean");
      case BINARY -> type("binary");
      case STRING -> withKeyword(type("text"));
      case TEXT -> type("text");
      case KEYWORD -> keyword();
      case DATE, DATE_TIME -> type("date");
      case JSON -> storedOnly();
      case GEO_POINT -> readsGeoJsonPoints ? geo("geo_point") : pointAsObject();
      case LAT_LON -> geo("geo_point");
      case GEO_SHAPE -> geo("geo_shape");
    };
  }

  static @Nullable JsonNode fallback(Schema scalar) {
    FieldType type = FieldType.of(scalar);
    if (type == FieldType.UNSIGNED_LONG) {
      return withKeyword(type("double"));
    }
    return type == FieldType.GEO_SHAPE ? storedOnly() : null;
  }

  static JsonNode ofStruct(boolean isArray) {
    return type(isArray ? "nested" : "object");
  }

  static boolean couldBeGenerated(JsonNode mapping) {
    return mapping.has("properties")
        || Stream.of(FieldType.values()).anyMatch(type -> of(type.schema(), true).equals(mapping));
  }

  /** Older servers read no GeoJSON as a point, but do read the coordinates inside it. */
  private static ObjectNode pointAsObject() {
    ObjectNode point = type("object").put("dynamic", false);
    point.putObject("properties").set("coordinates", geo("geo_point"));
    return point;
  }

  /** A database also stores geometry that is not on the globe, or that crosses itself. */
  private static ObjectNode geo(String type) {
    return type(type).put("ignore_malformed", true);
  }

  /** The one mapping that takes scalars, objects and arrays of any mix. */
  private static ObjectNode storedOnly() {
    return type("object").put("enabled", false);
  }

  private static ObjectNode withKeyword(ObjectNode mapping) {
    mapping.putObject("fields").set("keyword", keyword());
    return mapping;
  }

  private static ObjectNode keyword() {
    return type("keyword").put("ignore_above", MAX_KEYWORD_CHARS);
  }

  private static ObjectNode type(String type) {
    return Reply.JSON.createObjectNode().put("type", type);
  }
}
