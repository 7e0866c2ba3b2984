package io.rowsync.migrate.logstash;

import io.rowsync.migrate.input.Migration;
import io.rowsync.migrate.input.Node;
import io.rowsync.migrate.input.Place;
import io.rowsync.migrate.input.Settings;
import io.rowsync.migrate.logstash.Pipeline.Plugin;
import io.rowsync.plugin.Nearest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** Carries the filters that an input's rows pass over to its document. */
final class Filters {
  private static final String IN_SQL = "Do it in the statement.";
  private static final List<String> CONVERSIONS = List.of("integer", "float", "string", "boolean");

  private final JdbcInput input;
  private final Event event;
  private final Migration migration;

  Filters(JdbcInput input, Migration migration) {
    this.input = input;
    this.event = input.event;
    this.migration = migration;
  }

  void apply(Plugin plugin) {
    Settings settings = migration.settings(plugin.settings());
    settings.unneeded(
        "Logstash's own affairs.", "id", "enable_metric", "periodic_flush", "ecs_compatibility");
    settings.unneeded("Documents are not tagged.", "tag_on_failure", "tag_on_default_use");
    switch (plugin.name()) {
      case "mutate" -> mutate(settings);
      case "json" -> {
        if (!json(settings)) {
          return;
        }
      }
      case "jdbc_streaming" -> {
        new StreamingLookup(settings, input, migration).addToDocument();
        noteRowTags(settings, "tag_on_default_use", "_jdbcstreamingdefaultsused");
      }
      default ->
          throw settings
              .place()
              .refuse(
                  "The "
                      + plugin.name()
                      + " filter cannot be carried over. "
                      + IN_SQL
                      + Nearest.hint(plugin.name(), List.of("mutate", "json", "jdbc_streaming")));
    }
    addFields(settings, event);
    event.remove(
        settings.node("remove_field").items().stream()
            .map(item -> Event.name(settings.text(item), item.place()))
            .filter(name -> has(name, "remove_field", settings.place("remove_field")))
            .toList());
    settings.refuse(IN_SQL, "add_tag", "remove_tag");
    settings.finish();
  }

  static void addFields(Settings settings, Event event) {
    settings
        .pairs("add_field")
        .forEach(
            (reference, value) -> {
              String name = Event.name(reference, value.place());
              if (event.surelyHas(name)) {
                throw value
                    .place()
                    .refuse(
                        "add_field would make a list of "
                            + name
                            + ", which cannot be carried over. "
                            + IN_SQL);
              }
              event.put(
                  name,
                  new Event.Constant(event.constantText(settings.text(value), value.place())));
            });
  }

  /** In the order in which Logstash applies them. */
  private void mutate(Settings mutate) {
    eachField(
        mutate,
        "rename",
        (name, to) -> event.copy(name, Event.name(mutate.text(to), to.place()), false, to.place()));
    Map<String, List<String>> byType = new TreeMap<>();
    eachField(
        mutate,
        "convert",
        (name, to) -> {
          event.requireCarriedOver(name, to.place());
          String type = mutate.text(to);
          Event.Field field = event.find(name).orElseThrow();
          if (!CONVERSIONS.contains(type)
              || field instanceof Event.Constant
              || name.startsWith("[")) {
            throw to.place()
                .refuse(
                    "Converting "
                        + name
                        + " to "
                        + type
                        + " cannot be carried over. "
                        + IN_SQL
                        + (CONVERSIONS.contains(type) ? "" : Nearest.hint(type, CONVERSIONS)));
          }
          if (!type.equals("string")) {
            migration
                .report()
                .check(
                    mutate.place("convert"),
                    "Text that convert cannot read, such as 'n/a', now stops the source. Logstash wrote 0, or left it. If a column has such text, CAST it in the statement.");
          }
          byType.computeIfAbsent(type, key -> new ArrayList<>()).add(name);
          if (type.equals("integer") && field instanceof Event.Column column) {
            event.put(name, new Event.Column(column.label(), true));
          } else if (!type.equals("string")) {
            event.put(name, new Event.Derived());
          }
        });
    byType.forEach(event.transforms::convert);
    eachField(
        mutate,
        "copy",
        (name, to) -> event.copy(name, Event.name(mutate.text(to), to.place()), true, to.place()));
    mutate.refuse(
        IN_SQL,
        "coerce",
        "update",
        "replace",
        "gsub",
        "uppercase",
        "capitalize",
        "lowercase",
        "strip",
        "join",
        "merge");
    mutate.refuse(
        "Remove it, and give the column the field rule array:SEPARATOR afterwards.", "split");
  }

  /** False if the filter has nothing to parse, and so does nothing at all. */
  private boolean json(Settings json) {
    Place place = json.place("source");
    String source = Event.name(json.required("source"), place);
    Optional<String> target =
        json.text("target").map(name -> Event.name(name, json.place("target")));
    json.unneeded("Text that is not JSON stays text.", "skip_on_invalid_json");
    if (!has(source, "json", place)) {
      return false;
    }
    if (target.isEmpty() && source.equals("message") && !event.surelyHas(source)) {
      migration
          .report()
          .check(
              place,
              "json is left out, as a filter for stdin. If the statement returns JSON in a column called message, select its members with JSON_EXTRACT.");
      return false;
    }
    if (target.isEmpty() || event.find(source).orElseThrow() instanceof Event.Constant) {
      throw place.refuse(
          "json can only be carried over from a column, with a target. Select the members with JSON_EXTRACT.");
    }
    event.copy(source, target.get(), true, place);
    event.transforms.parseJson(List.of(target.get()));
    event.put(target.get(), new Event.Derived());
    if (!json.flag("skip_on_invalid_json", false)) {
      noteRowTags(json, "tag_on_failure", "_jsonparsefailure");
    }
    return true;
  }

  private void noteRowTags(Settings filter, String key, String usual) {
    event.rowTags.addAll(filter.node(key).value() == null ? List.of(usual) : filter.texts(key));
  }

  private void eachField(Settings mutate, String key, BiConsumer<String, Node> action) {
    mutate
        .pairs(key)
        .forEach(
            (reference, value) ->
                migration
                    .report()
                    .attempt(
                        () -> {
                          String name = Event.name(reference, value.place());
                          if (has(name, key, value.place())) {
                            action.accept(name, value);
                          }
                        }));
  }

  /** Logstash passes over a missing field in silence, which hides typos. */
  private boolean has(String name, String action, Place place) {
    boolean found = event.find(name).isPresent();
    if (!found) {
      migration
          .report()
          .unneeded(
              place,
              action
                  + ": No effect on the input at line "
                  + input.settings.place().line()
                  + ", whose "
                  + event.lacks(name));
    }
    return found;
  }
}
