package io.rowsync.sink.index;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.record.FieldType;
import io.rowsync.record.FormattedDate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Tells whether one of an index's dynamic templates is meant for a field. */
final class DynamicTemplates {
  private DynamicTemplates() {}

  static boolean claim(JsonNode mapping, String path, Schema schema) {
    FieldType type = FieldType.of(schema);
    String detected =
        type == null || FormattedDate.pattern(schema) != null ? null : detectedType(type);
    return detected != null
        && mapping
            .path("dynamic_templates")
            .valueStream()
            .flatMap(JsonNode::valueStream)
            .anyMatch(template -> matches(template, path, detected));
  }

  /** What the server takes such a value for; null where its guess would be wrong or would vary. */
  private static @Nullable String detectedType(FieldType type) {
    return switch (type) {
      case LONG -> "long";
      case FLOAT, DOUBLE, DECIMAL -> "double";
      case BOOLEAN -> "boolean";
      case STRING, TEXT, KEYWORD -> "string";
      case DATE, DATE_TIME -> "date";
      case BINARY, UNSIGNED_LONG, JSON, GEO_POINT, LAT_LON, GEO_SHAPE -> null;
    };
  }

  private static boolean matches(JsonNode template, String path, String type) {
    boolean regex = template.path("match_pattern").asText().equals("regex");
    String name = path.substring(path.lastIndexOf('.') + 1);
    return passes(template, "match_mapping_type", "unmatch_mapping_type", type, false)
        && passes(template, "match", "unmatch", name, regex)
        && passes(template, "path_match", "path_unmatch", path, regex);
  }

  private static boolean passes(
      JsonNode template, String include, String exclude, String text, boolean regex) {
    return (!template.has(include) || anyMatches(template.path(include), text, regex))
        && !anyMatches(template.path(exclude), text, regex);
  }

  private static boolean anyMatches(JsonNode patterns, String text, boolean regex) {
    return (patterns.isTextual() ? Stream.of(patterns) : patterns.valueStream())
        .map(JsonNode::asText)
        .anyMatch(
            pattern ->
                text.matches(regex ? pattern : Pattern.quote(pattern).replace("*", "\\E.*\\Q")));
  }
}
