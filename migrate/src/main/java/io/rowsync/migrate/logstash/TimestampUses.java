package io.rowsync.migrate.logstash;

import io.rowsync.migrate.input.Node;
import io.rowsync.migrate.input.Place;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds where an index's definition or a template needs {@code @timestamp}: a sort, a filter, a
 * script, a field alias or a data stream. To map the field is not to need it.
 */
final class TimestampUses {
  private static final Set<String> HARMLESS = Set.of("_meta", "_source", "dynamic_templates");
  private static final Set<String> STREAMS = Set.of("data_stream", "_data_stream_timestamp");

  private TimestampUses() {}

  static Stream<Place> in(Node definition) {
    return in("", definition);
  }

  private static Stream<Place> in(String key, Node node) {
    if (node.value() instanceof String text) {
      return text.contains(Event.TIMESTAMP) ? Stream.of(node.place()) : Stream.empty();
    }
    if (node.value() instanceof Map) {
      return node.members().entrySet().stream()
          .flatMap(member -> inMember(key, member.getKey(), member.getValue()));
    }
    return node.value() instanceof List
        ? node.items().stream().flatMap(item -> in(key, item))
        : Stream.empty();
  }

  private static Stream<Place> inMember(String parent, String name, Node value) {
    if (parent.equals("properties")) {
      return in("", value);
    }
    if (name.equals(Event.TIMESTAMP) || STREAMS.contains(name)) {
      return Stream.of(value.place());
    }
    return HARMLESS.contains(name) ? Stream.empty() : in(name, value);
  }
}
