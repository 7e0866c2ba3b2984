package io.rowsync.migrate.logstash;

import static java.util.stream.Collectors.joining;

import io.rowsync.migrate.generate.Login;
import io.rowsync.migrate.input.Place;
import io.rowsync.migrate.input.Report;
import io.rowsync.migrate.input.Settings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;

/**
 * An output's {@code document_id}.
 *
 * @param parts its columns and fixed texts; none if Elasticsearch chose the ids
 */
record DocumentId(List<Event.Field> parts, Place place) {
  static DocumentId read(Settings output, Event event, Report report) {
    Place place = output.place("document_id");
    String template = output.text("document_id").orElse("");
    if (template.isEmpty()) {
      report.check(
          place,
          "Without document_id, Elasticsearch made up an id at each write. The id is now the main table's key, and rowsync verify --repair deletes the old documents.");
      return new DocumentId(List.of(), place);
    }
    List<Event.Field> parts = new ArrayList<>();
    int start = 0;
    for (Matcher found = Event.PLACEHOLDER.matcher(template); found.find(); start = found.end()) {
      parts.add(new Event.Constant(template.substring(start, found.start())));
      String name = Event.name(found.group(1), place);
      event.requireCarriedOver(name, place);
      Event.Field field =
          event
              .find(name)
              .orElseThrow(
                  () ->
                      place.refuse(
                          "document_id gives every row the same id, as " + event.lacks(name)));
      if (field instanceof Event.Derived) {
        throw place.refuse(
            "The id must come from columns, but a filter makes "
                + name
                + ". Compute it in the statement.");
      }
      if (field instanceof Event.Column column && column.converted()) {
        report.check(
            place,
            "The id is "
                + column.label()
                + " before convert. If that can be text such as 007, CAST it in the statement.");
      }
      parts.add(field);
    }
    parts.add(new Event.Constant(template.substring(start)));
    parts.removeIf(new Event.Constant("")::equals);
    if (parts.stream().noneMatch(Event.Column.class::isInstance)) {
      throw place.refuse("document_id gives every row the same id. Name a column, as %{id}.");
    }
    return new DocumentId(parts, place);
  }

  /** The document's {@code query} and {@code id}. An id of several parts is made in SQL. */
  Map<String, String> keys(JdbcInput input) {
    Map<String, String> keys = new LinkedHashMap<>();
    keys.put("query", input.query.sql());
    if (parts.size() == 1 && parts.get(0) instanceof Event.Column column) {
      keys.put("id", column.label());
    } else if (!parts.isEmpty()) {
      String id = parts.stream().map(part -> sql(part, input.database)).collect(joining(", "));
      String rows = Statements.withoutSemicolon(input.query, input.database);
      keys.put("query", "SELECT q.*, CONCAT(" + id + ") AS _id FROM (\n" + rows + "\n) q");
    }
    return keys;
  }

  private String sql(Event.Field part, Login database) {
    if (part instanceof Event.Column column) {
      if (!column.label().matches("[\\p{L}\\p{N}_$]+")) {
        throw place.refuse("Give the column " + column.label() + " a plain name, with AS.");
      }
      return "q." + (database.isPostgres() ? '"' + column.label() + '"' : column.label());
    }
    return Statements.quote(((Event.Constant) part).value().toString(), place);
  }
}
