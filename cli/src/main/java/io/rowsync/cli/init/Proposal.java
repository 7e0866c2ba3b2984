package io.rowsync.cli.init;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.database.Table;
import io.rowsync.database.TableName;
import io.rowsync.migrate.generate.Connector;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/** A table's document while it is put together, with the reasons for its parts. */
final class Proposal {
  final TableName table;

  /** For the terminal: what was nested, and what was left out. */
  final List<String> notes = new ArrayList<>();

  final Set<TableName> tablesRead = new LinkedHashSet<>();

  /** The link tables and name/value tables that it shows all of. */
  final Set<TableName> absorbed = new HashSet<>();

  private final Map<String, String> keys = new LinkedHashMap<>();
  private final List<Map.Entry<String, String>> reasons = new ArrayList<>();
  private final ObjectNode mappings = JsonNodeFactory.instance.objectNode();

  Proposal(TableName table) {
    this.table = table;
    tablesRead.add(table);
  }

  Level root(Table rows) {
    return new Level("", "", rows.columnNames(), () -> mappings);
  }

  void addTo(Connector source, String document) {
    String prefix = "documents." + document + ".";
    source.append("documents", document).setAll(prefix, keys);
    reasons.forEach(
        reason ->
            source.comment((prefix + reason.getKey()).replaceFirst("\\.$", ""), reason.getValue()));
    if (!mappings.isEmpty()) {
      source
          .set(prefix + "mappings", mappings.toString())
          .comment(
              prefix + "mappings",
              "From a sample of the rows: codes are matched whole, and JSON is mapped as found. The sink maps the rest.");
    }
  }

  /** The document's own query, or a nested one. */
  final class Level {
    private final String prefix;
    private final String path;
    private final Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    /** Makes this level's place in the mappings, which only a declared field needs. */
    private final Supplier<ObjectNode> mapping;

    private Level(String prefix, String path, List<String> columns, Supplier<ObjectNode> mapping) {
      this.prefix = prefix;
      this.path = path;
      this.mapping = mapping;
      names.addAll(columns);
    }

    Level set(String key, String value) {
      keys.put(prefix + key, value);
      return this;
    }

    void rule(String column, String rule, String reason) {
      set("fields." + column, rule);
      reasons.add(Map.entry(prefix + "fields." + column, reason));
    }

    void map(String column, ObjectNode field) {
      mapping.get().withObjectProperty("properties").set(column, field);
    }

    /** For {@code as: values}, where the level itself is the field. */
    void mapValues(ObjectNode field) {
      mapping.get().setAll(field);
    }

    void leaveOut(String what) {
      notes.add("left out: " + what);
      reasons.add(Map.entry(prefix, "Left out: " + what + "."));
    }

    /** Adds a nested field under the first of the names that is free. */
    Level nest(List<String> wanted, boolean single, List<String> columns, String reason) {
      String name =
          Connector.claim(
              wanted.stream().filter(one -> !names.contains(one)).findFirst().orElse(wanted.get(0)),
              names);
      keys.merge(prefix + "nested", name, (others, next) -> others + "," + next);
      String below = prefix + "nested." + name + ".";
      notes.add(path + name + ": " + reason);
      reasons.add(
          Map.entry(below, Character.toUpperCase(reason.charAt(0)) + reason.substring(1) + "."));
      return new Level(
          below,
          path + name + ".",
          columns,
          () ->
              mapping
                  .get()
                  .withObjectProperty("properties")
                  .withObjectProperty(name)
                  .put("type", single ? "object" : "nested"));
    }
  }
}
