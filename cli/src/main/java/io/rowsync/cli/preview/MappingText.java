package io.rowsync.cli.preview;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.stream.Collectors;

/** Writes a mapping as JSON with one line for each field, so that it fits on a screen. */
final class MappingText {
  private static final String PROPERTIES = "properties";
  private static final String INDENT = "  ";

  private MappingText() {}

  static String of(JsonNode mapping) {
    return field(mapping, "");
  }

  private static String field(JsonNode field, String indent) {
    if (!field.path(PROPERTIES).isObject()) {
      return field.toString();
    }
    return field.properties().stream()
        .map(
            member ->
                key(member.getKey())
                    + (member.getKey().equals(PROPERTIES)
                        ? fields(member.getValue(), indent)
                        : member.getValue().toString()))
        .collect(Collectors.joining(", ", "{", "}"));
  }

  private static String fields(JsonNode fields, String indent) {
    String inner = indent + INDENT;
    return fields.properties().stream()
        .map(member -> "\n" + inner + key(member.getKey()) + field(member.getValue(), inner))
        .collect(Collectors.joining(",", "{", "\n" + indent + "}"));
  }

  private static String key(String name) {
    return TextNode.valueOf(name) + ": ";
  }
}
