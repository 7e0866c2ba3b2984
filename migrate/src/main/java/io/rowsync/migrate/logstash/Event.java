package io.rowsync.migrate.logstash;

import static java.util.stream.Collectors.joining;

import io.rowsync.migrate.input.Place;
import io.rowsync.migrate.input.Query;
import io.rowsync.migrate.input.Transforms;
import io.rowsync.plugin.Nearest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The fields that every row of an input has at one point of the pipeline, and the transforms that
 * bring a row there. Constants are only tracked, and added at the end.
 */
final class Event {
  static final String TIMESTAMP = "@timestamp";
  static final Pattern PLACEHOLDER = Pattern.compile("%\\{([^}]+)}");

  private static final String METADATA = "[@metadata][";
  private static final Pattern ONE_LEVEL = Pattern.compile("\\[([^\\[\\],:]+)]|([^\\[\\],:]+)");

  /** What a field holds. */
  sealed interface Field {}

  /**
   * A result column's value.
   *
   * @param converted whether a filter made an integer of it, which it usually was already
   */
  record Column(String label, boolean converted) implements Field {
    Column(String label) {
      this(label, false);
    }
  }

  /** A text, or for tags a list of them. */
  record Constant(Object value) implements Field {}

  /** A value that the statement does not return as such. */
  record Derived() implements Field {}

  final Transforms transforms = new Transforms();

  /** Those that a filter gives to some rows only. */
  final Set<String> rowTags = new HashSet<>();

  private final Map<String, Field> fields = new LinkedHashMap<>();
  private final Set<String> touched = new HashSet<>();
  private final Query query;
  private final boolean lowercase;

  Event(Query query, boolean lowercase) {
    this.query = query;
    this.lowercase = lowercase;
    fields.put(TIMESTAMP, new Derived());
    fields.put("@version", new Constant("1"));
    query.outline().labels().forEach(label -> fields.put(spelt(label), new Column(label)));
  }

  /** A field's one name, whether it is written as {@code a} or {@code [a]}. */
  static String name(String reference, Place place) {
    Matcher simple = ONE_LEVEL.matcher(reference);
    if (reference.startsWith(METADATA)) {
      return reference;
    }
    if (!simple.matches() || reference.contains("%{")) {
      throw place.refuse(
          "'"
              + reference
              + "' cannot be carried over: only top-level fields with a fixed, plain name can. Shape the field in the statement.");
    }
    return Objects.requireNonNullElse(simple.group(1), reference);
  }

  /** Behind {@code SELECT *}, any name that could be a column's is taken for one. */
  Optional<Field> find(String name) {
    boolean possible =
        query.outline().open()
            && !touched.contains(name)
            && !name.matches("\\[?@.*")
            && name.equals(spelt(name));
    return Optional.ofNullable(fields.getOrDefault(name, possible ? new Column(name) : null));
  }

  boolean surelyHas(String name) {
    return fields.containsKey(name);
  }

  /** Whether a filter has removed or replaced a field of this name. */
  boolean hasTouched(String name) {
    return touched.contains(name);
  }

  /** Says why a field is not there. */
  String lacks(String name) {
    return "rows have no field '"
        + name
        + "'."
        + (!name.equals(spelt(name)) && find(spelt(name)).isPresent()
            ? " Logstash lower-cases column names: write '" + spelt(name) + "'."
            : Nearest.hint(name, fields.keySet()));
  }

  /** The text with each {@code %{field}} filled in, if all of those are constants. */
  String constantText(String template, Place place) {
    return PLACEHOLDER
        .matcher(template)
        .replaceAll(
            found -> {
              if (!found.group(1).startsWith("+")
                  && !found.group(1).startsWith("{")
                  && find(name(found.group(1), place)).orElse(null) instanceof Constant constant
                  && constant.value() instanceof String text) {
                return Matcher.quoteReplacement(text);
              }
              throw place.refuse(
                  found.group()
                      + " is not the same for all rows at all times, and cannot be carried over here.");
            });
  }

  /** Notes a field that needs no transform. A column of the same name keeps its place. */
  void put(String name, Field field) {
    fields.put(name, field);
  }

  void remove(List<String> names) {
    List<String> inRecord = names.stream().filter(this::mayBeInRecord).toList();
    if (!inRecord.isEmpty()) {
      transforms.replaceField("exclude", String.join(",", inRecord));
    }
    names.forEach(fields::remove);
    touched.addAll(names);
  }

  /** Gives another name the field's value, in place of what it held. */
  void copy(String from, String to, boolean keepsOriginal, Place place) {
    Field field = find(from).orElseThrow();
    boolean tracked = field instanceof Constant || to.startsWith(METADATA);
    requireCarriedOver(from, place);
    if (from.equals(to)) {
      return;
    }
    if (from.startsWith(METADATA) && !tracked) {
      throw place.refuse(
          "A column's value cannot be taken back out of @metadata. Select it in the statement.");
    }
    if (surelyHas(to)) {
      remove(List.of(to));
    }
    if (tracked && !keepsOriginal) {
      remove(List.of(from));
    } else if (!tracked && keepsOriginal) {
      transforms.add("copy", "AddFields", Map.of("copy." + to, from));
    } else if (!tracked) {
      transforms.replaceField("renames", from + ":" + to);
      fields.remove(from);
      touched.add(from);
    }
    fields.put(to, field);
    touched.add(to);
  }

  /** Refuses a use of Logstash's own time. */
  void requireCarriedOver(String name, Place place) {
    if (name.equals(TIMESTAMP) && hasRunTime()) {
      throw place.refuse(
          "@timestamp, the time of Logstash's run, is needed here and cannot be carried over. Select the row's own time AS `@timestamp` in the statement.");
    }
  }

  /** Whether the document would have Logstash's own time in it. */
  boolean hasRunTime() {
    return fields.get(TIMESTAMP) instanceof Derived && !touched.contains(TIMESTAMP);
  }

  /** Ends the chain of transforms with the constants. */
  void finish() {
    Map<String, String> texts = new TreeMap<>();
    List<String> lists = new ArrayList<>();
    fields.forEach(
        (name, field) -> {
          if (field instanceof Constant constant && !name.startsWith(METADATA)) {
            texts.put("text." + name, constant.value().toString());
            if (constant.value() instanceof List<?> list) {
              texts.put("text." + name, list.stream().map(Object::toString).collect(joining(",")));
              lists.add(name);
            }
          }
        });
    if (!texts.isEmpty()) {
      transforms.add("constants", "AddFields", texts);
    }
    if (!lists.isEmpty()) {
      transforms.add("lists", "Split", Map.of("fields", String.join(",", lists)));
    }
  }

  private boolean mayBeInRecord(String name) {
    Field field = find(name).orElse(null);
    if (field == null || name.startsWith(METADATA) || (name.equals(TIMESTAMP) && hasRunTime())) {
      return false;
    }
    return !(field instanceof Constant) || (query.outline().open() && !name.startsWith("@"));
  }

  private String spelt(String label) {
    return lowercase ? label.toLowerCase(Locale.ROOT) : label;
  }
}
