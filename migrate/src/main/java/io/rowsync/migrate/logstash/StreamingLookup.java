package io.rowsync.migrate.logstash;

import io.rowsync.migrate.generate.Login;
import io.rowsync.migrate.input.Migration;
import io.rowsync.migrate.input.Node;
import io.rowsync.migrate.input.Place;
import io.rowsync.migrate.input.Query;
import io.rowsync.migrate.input.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;

/** A jdbc_streaming filter, which becomes a nested query. */
record StreamingLookup(Settings filter, JdbcInput input, Migration migration) {
  void addToDocument() {
    Login database = JdbcInput.login(filter, migration);
    if (!database.address().equals(input.database.address())
        || !database.option("currentSchema").equals(input.database.option("currentSchema"))) {
      throw filter
          .place("jdbc_connection_string")
          .refuse(
              "The lookup uses another database than its input. On the same server, use the input's URL and write DATABASE.TABLE. Otherwise remove it, and add the Enrich transform afterwards.");
    }
    if (!database.user().equals(input.database.user())) {
      migration
          .report()
          .check(
              filter.place("jdbc_user"),
              "The lookup now runs as the input's user, who may see other rows and columns.");
    }
    Place place = filter.place("target");
    String target = Event.name(filter.required("target"), place);
    if (target.matches(".*[.\\s\\[].*")
        || input.event.hasTouched(target)
        || input.documentKeys.containsKey("nested." + target + ".query")) {
      throw place.refuse("The target must be a plain name that no filter before has used.");
    }
    Map<String, String> named = new HashMap<>();
    filter.pairs("parameters").forEach((name, field) -> named.put(name, parameter(field)));
    List<String> positional =
        filter.node("prepared_statement_bind_values").items().stream()
            .map(
                value ->
                    value.literal().matches("\\[.*]|.*%\\{.*")
                        ? parameter(value)
                        : Statements.literal(value, filter))
            .toList();
    Place statement = filter.place("statement");
    Query query =
        Query.of(
            Statements.fill(
                filter.requiredSql("statement"), database, named, positional, statement),
            database,
            statement);

    Map<String, String> keys = input.documentKeys;
    if (input.event.surelyHas(target)
        && input.event.find(target).orElseThrow() instanceof Event.Column column) {
      keys.put("fields." + column.label(), "skip");
    }
    keys.merge("nested", target, (others, next) -> others + "," + next);
    keys.put("nested." + target + ".query", query.sql());
    keys.put("nested." + target + ".options", JdbcInput.options(database));
    input.event.put(target, new Event.Derived());

    migration
        .report()
        .check(
            place,
            "With no rows, "
                + target
                + " is []. Logstash wrote [{}], and the tag _jdbcstreamingdefaultsused.");
    filter.refuse(
        "With no rows the field is []. Give the default row in the statement.", "default_hash");
    filter.unneeded(
        "Rows are looked up in batches, and their changes are followed.",
        "use_cache",
        "cache_expiration",
        "cache_size");
  }

  private String parameter(Node given) {
    Matcher template = Event.PLACEHOLDER.matcher(filter.text(given));
    String name =
        Event.name(template.matches() ? template.group(1) : filter.text(given), given.place());
    input.event.requireCarriedOver(name, given.place());
    Event.Field field =
        input
            .event
            .find(name)
            .orElseThrow(
                () ->
                    given
                        .place()
                        .refuse(
                            "The parameter is always NULL for the input at line "
                                + input.settings.place().line()
                                + ", whose "
                                + input.event.lacks(name)));
    if (field instanceof Event.Constant constant) {
      return Statements.quote(constant.value().toString(), given.place());
    }
    if (field instanceof Event.Column column && column.label().matches("[\\p{L}\\p{N}_$]+")) {
      return ":" + column.label();
    }
    throw given
        .place()
        .refuse(
            "A parameter must be a column with a plain name. Select "
                + name
                + " in the input's statement, with AS.");
  }
}
