package io.rowsync.migrate.canal;

import io.rowsync.migrate.input.Node;
import io.rowsync.migrate.input.Transforms;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The fields of an existing index. Canal converts each value to its field's type there. */
public record IndexMapping(Node definition, Map<String, Node> fields) {
  private static final String ISO = "iso";
  private static final Set<String> INTEGERS = Set.of("long", "integer", "short", "byte");
  private static final Set<String> FLOATS = Set.of("double", "float", "half_float");
  private static final Set<String> TEXTS =
      Set.of("text", "keyword", "match_only_text", "wildcard", "search_as_you_type");

  /** Reads Elasticsearch's answer to {@code GET /INDEX}, by the names of indices and aliases. */
  public static Map<String, IndexMapping> read(Node answer) {
    Map<String, IndexMapping> byName = new HashMap<>();
    answer
        .members()
        .forEach(
            (index, definition) -> {
              Node mappings = definition.member("mappings");
              if (mappings.value() != null) {
                // Before Elasticsearch 7, the fields are under the name of a type.
                Node properties =
                    Stream.concat(Stream.of(mappings), mappings.members().values().stream())
                        .map(level -> level.member("properties"))
                        .filter(found -> !found.isEmpty())
                        .findFirst()
                        .orElse(mappings.member("properties"));
                IndexMapping mapping = new IndexMapping(definition, properties.members());
                byName.put(index, mapping);
                definition
                    .member("aliases")
                    .members()
                    .keySet()
                    .forEach(alias -> byName.put(alias, mapping));
              }
            });
    return byName;
  }

  /** Adds the transforms that give the wanted fields their types. */
  void convert(Predicate<String> wanted, ZoneId zone, Transforms transforms) {
    Map<String, List<String>> byType = new TreeMap<>();
    Map<String, List<String>> byFormat = new TreeMap<>();
    List<String> objects = new ArrayList<>();
    fields.forEach(
        (name, field) -> {
          String type = field.member("type").literal();
          if (!wanted.test(name)) {
            return;
          }
          if (!field.member("properties").isEmpty() || type.equals("object")) {
            objects.add(name);
          } else if (type.equals("date")) {
            byFormat.computeIfAbsent(format(field), key -> new ArrayList<>()).add(name);
          } else {
            conversion(type)
                .ifPresent(to -> byType.computeIfAbsent(to, key -> new ArrayList<>()).add(name));
          }
        });
    byFormat.forEach(
        (format, names) ->
            transforms.add(
                "dates",
                "FormatDates",
                Map.of(
                    "format",
                    format,
                    "timezone",
                    zone.getId(),
                    "fields",
                    String.join(",", names),
                    "epoch.unit",
                    "millis")));
    byType.forEach(transforms::convert);
    if (!objects.isEmpty()) {
      transforms.parseJson(objects);
    }
  }

  /** For an index whose mapping is not known. */
  static void convertDates(ZoneId zone, Transforms transforms) {
    transforms.add("dates", "FormatDates", Map.of("format", ISO, "timezone", zone.getId()));
  }

  private static Optional<String> conversion(String type) {
    if (type.equals("boolean") || type.equals("geo_point")) {
      return Optional.of(type);
    }
    return Optional.ofNullable(
        INTEGERS.contains(type)
            ? "integer"
            : FLOATS.contains(type) ? "float" : TEXTS.contains(type) ? "string" : null);
  }

  /** Canal's own format, unless the field takes only patterns without an offset. */
  private static String format(Node field) {
    String formats = field.member("format").literal();
    if (formats.matches(".*(date_optional_time|date_time|'T').*")) {
      return ISO;
    }
    return Stream.of(formats.split("\\|\\|"))
        .filter(format -> format.matches(".*(yy|uu).*"))
        .findFirst()
        .orElse(ISO);
  }
}
