package io.rowsync.cli.migrate.canal;

import io.rowsync.cli.generate.Login;
import io.rowsync.cli.migrate.input.Migration;
import io.rowsync.cli.migrate.input.Node;
import io.rowsync.cli.migrate.input.Place;
import io.rowsync.cli.migrate.input.Query;
import io.rowsync.cli.migrate.input.Settings;
import io.rowsync.plugin.Nearest;
import io.rowsync.source.config.ReadOption;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One of an adapter's mapping files, which becomes a document. */
final class Mapping {
  private static final Pattern PLAIN_SEPARATOR =
      Pattern.compile("(?:\\\\\\p{Punct}|[^\\\\.|*+?^$()\\[{])++");

  final Place place;
  final String index;
  final boolean upserts;
  final Optional<Integer> batch;

  /** Those below {@code documents.NAME.}. */
  final Map<String, String> keys = new LinkedHashMap<>();

  private final Settings settings;
  private final Query query;
  private final Migration migration;

  Mapping(Settings settings, Login database, Migration migration) {
    this.settings = settings;
    this.migration = migration;
    place = settings.place();
    index =
        Migration.index(
            settings.required("_index", "index"), settings.node("_index", "index").place());
    upserts = settings.flag("upsert", false);
    batch = settings.count("commitBatch");
    query = Query.of(settings.required("sql"), database, settings.place("sql"));
    keys.put("query", query.sql());
    keys.put(
        "options", ReadOption.JSON_AS_TEXT.spelling() + "," + ReadOption.SET_AS_TEXT.spelling());
    readId();
    settings
        .pairs("objFields")
        .forEach(
            (name, rule) -> setRule(name, rule(settings.text(rule), rule.place()), rule.place()));
    for (Node names : settings.node("skips").items()) {
      // Spring reads a text with commas as a list.
      Stream.of(settings.text(names).split(","))
          .forEach(name -> setRule(name.strip(), "skip", names.place()));
    }
    readRelation();
    settings
        .text("etlCondition")
        .ifPresent(
            condition ->
                migration
                    .report()
                    .unneeded(
                        settings.place("etlCondition"),
                        "etlCondition: The first start loads every row. To load some again: rowsync verify FILES --repair --where \""
                            + condition
                                .strip()
                                .replaceFirst("(?i)^where\\s+", "")
                                .replaceAll("\\{\\d*}", "VALUE")
                            + "\""));
    settings.unneeded("Elasticsearch 7 and later have no types.", "_type", "type");
    settings.unneeded("Changes are sent as they happen.", "syncByTimestamp", "syncInterval");
    settings.finish();
  }

  /** Whether the document can have this field, with no rule that decides its type. */
  boolean showsPlainly(String field) {
    return (query.open() || query.labels().contains(field)) && !keys.containsKey("fields." + field);
  }

  private void readId() {
    Node id = settings.node("_id", "id");
    Node pk = settings.node("pk");
    if (id.isEmpty() && pk.isEmpty()) {
      throw settings.missing("_id");
    }
    Node given = id.isEmpty() ? pk : id;
    String column = column(settings.text(given), given.place());
    keys.put("id", column);
    if (id.isEmpty()) {
      migration
          .report()
          .check(
              pk.place(),
              "With pk, Canal updated documents whose ids it had not chosen. The id is now the value of "
                  + column
                  + ". Documents under other ids are no longer updated, and rowsync verify --repair deletes them.");
    } else if (!column.equals("_id")) {
      // Canal leaves the id's column out of the document.
      keys.put("fields." + column, "skip");
    }
  }

  private void readRelation() {
    Map<String, Node> relations = settings.pairs("relations");
    if (relations.size() > 1) {
      throw settings.place("relations").refuse("An index has one join field.");
    }
    relations.forEach(
        (field, node) -> {
          Settings relation = migration.settings(node);
          keys.put("join.field", field);
          keys.put("join.name", relation.required("name"));
          relation
              .text("parent")
              .ifPresent(
                  parent -> keys.put("join.parent", column(parent, relation.place("parent"))));
          relation.finish();
        });
  }

  private void setRule(String name, String rule, Place at) {
    if (query.mayHave(name)) {
      keys.put("fields." + name, rule);
    } else {
      migration
          .report()
          .unneeded(
              at,
              name
                  + ": No effect, as sql has no such column."
                  + Nearest.hint(name, query.labels()));
    }
  }

  private String column(String name, Place at) {
    if (!query.mayHave(name)) {
      throw at.refuse("sql has no column " + name + "." + Nearest.hint(name, query.labels()));
    }
    return name;
  }

  /** Canal's separator is a regular expression, and Rowsync's is text. */
  private static String rule(String given, Place at) {
    if (given.startsWith("object")) {
      return "object";
    }
    String separator = given.replaceFirst("^array:", "").strip();
    if (!given.startsWith("array:") || !PLAIN_SEPARATOR.matcher(separator).matches()) {
      throw at.refuse(
          "Write object, or array: and a fixed separator. Canal reads that as a regular expression, so | must be \\|.");
    }
    return "array:" + separator.replaceAll("\\\\(.)", "$1");
  }
}
