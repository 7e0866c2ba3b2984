package io.rowsync.migrate.logstash;

import static java.util.stream.Collectors.joining;

import io.rowsync.documents.sql.SqlSpan;
import io.rowsync.migrate.generate.Login;
import io.rowsync.migrate.input.Node;
import io.rowsync.migrate.input.Place;
import io.rowsync.migrate.input.Query;
import io.rowsync.migrate.input.Report;
import io.rowsync.migrate.input.Settings;
import io.rowsync.migrate.input.TextFile;
import io.rowsync.plugin.Nearest;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the SQL of a jdbc plugin, and fills in its parameters. */
final class Statements {
  static final String LAST_VALUE = "sql_last_value";

  private static final Pattern PARAMETER = Pattern.compile("(?<![:\\w]):([A-Za-z_]\\w*)");
  private static final Pattern PLACEHOLDER = Pattern.compile("\\?|" + PARAMETER.pattern());
  private static final Pattern OWN_PAGING =
      Pattern.compile("(?i)\\bLIMIT\\s+(?::size\\s+OFFSET\\s+:offset|:offset\\s*,\\s*:size)\\b");

  private Statements() {}

  /** The input's statement, with no parameter left but {@code :sql_last_value}. */
  static Query ofInput(Settings jdbc, Login database, Report report) {
    Optional<String> inline = jdbc.sql("statement");
    Optional<String> path = jdbc.text("statement_filepath");
    if (inline.isPresent() == path.isPresent()) {
      throw jdbc.place().refuse("A jdbc input needs either statement or statement_filepath.");
    }
    Place place = jdbc.place(inline.isPresent() ? "statement" : "statement_filepath");
    String sql = inline.orElseGet(() -> readFile(path.orElseThrow(), place, report));
    if (jdbc.text("jdbc_paging_mode").orElse("").equals("explicit")) {
      sql = OWN_PAGING.matcher(sql).replaceAll("");
    }
    Map<String, String> named = new HashMap<>();
    jdbc.pairs("parameters").forEach((name, value) -> named.put(name, literal(value, jdbc)));
    named.put(LAST_VALUE, ":" + LAST_VALUE);
    List<String> positional =
        jdbc.node("prepared_statement_bind_values").items().stream()
            .map(
                value ->
                    value.literal().equals(":" + LAST_VALUE)
                        ? value.literal()
                        : literal(value, jdbc))
            .toList();
    Query query = Query.of(fill(sql, database, named, positional, place), database, place);
    if (query.outline().takesTopRows() && query.outline().condition().contains(":" + LAST_VALUE)) {
      throw place.refuse(
          "Beside :sql_last_value a LIMIT is taken for paging and dropped, but in descending order it holds rows back. Remove the LIMIT for all rows, or the condition for the top rows alone.");
    }
    return query;
  }

  /** Puts SQL in the place of each {@code :name} and each {@code ?}. */
  static String fill(
      String sql, Login database, Map<String, String> named, List<String> positional, Place place) {
    // With no values to bind, PostgreSQL's ? is an operator.
    Iterator<String> next =
        database.isPostgres() && positional.isEmpty()
            ? Stream.generate(() -> "?").iterator()
            : positional.iterator();
    var filled = new StringBuilder();
    for (SqlSpan span : SqlSpan.split(sql, database.isPostgres())) {
      if (span.kind() == SqlSpan.Kind.QUOTED) {
        refuseParameters(span.text(), named.keySet(), place);
      }
      filled.append(
          span.kind() != SqlSpan.Kind.CODE
              ? span.text()
              : PLACEHOLDER
                  .matcher(span.text())
                  .replaceAll(found -> Matcher.quoteReplacement(value(found, named, next, place))));
    }
    return filled.toString();
  }

  /** The statement as a subquery can hold it: a comment may follow its semicolon. */
  static String withoutSemicolon(Query query, Login database) {
    return SqlSpan.split(query.sql(), database.isPostgres()).stream()
        .map(span -> span.kind() == SqlSpan.Kind.CODE ? span.text().replace(";", "") : span.text())
        .collect(joining());
  }

  private static String value(
      MatchResult placeholder,
      Map<String, String> named,
      Iterator<String> positional,
      Place place) {
    String name = placeholder.group(1);
    if (name == null) {
      if (!positional.hasNext()) {
        throw place.refuse(
            "The statement has more ? than prepared_statement_bind_values has items.");
      }
      return positional.next();
    }
    String value = named.get(name);
    if (value == null) {
      throw place.refuse(
          "The statement's :"
              + name
              + " is not among its parameters."
              + Nearest.hint(name, named.keySet()));
    }
    return value;
  }

  /** Logstash fills in parameters inside quotes too. */
  private static void refuseParameters(String quoted, Set<String> names, Place place) {
    if (PARAMETER.matcher(quoted).results().anyMatch(found -> names.contains(found.group(1)))) {
      throw place.refuse(
          "The statement has a parameter inside quotes, in "
              + quoted
              + ". Take the quotes away, or use CONCAT.");
    }
  }

  static String literal(Node value, Settings settings) {
    return value.value() instanceof BigDecimal number
        ? number.toPlainString()
        : quote(settings.sql(value), value.place());
  }

  static String quote(String text, Place place) {
    if (text.contains("\\")) {
      throw place.refuse(
          "What a backslash means in SQL depends on the server. Write this value into the statement.");
    }
    return "'" + text.replace("'", "''") + "'";
  }

  private static String readFile(String given, Place place, Report report) {
    Path path =
        locate(given, place)
            .orElseThrow(
                () ->
                    place.refuse(
                        "Cannot find "
                            + given
                            + ". Put "
                            + given.replaceFirst(".*[\\\\/]", "")
                            + " beside this file."));
    report.check(place, "The statement was copied from " + path + " into the config.");
    return TextFile.read(path, place).text();
  }

  /** The path is that of Logstash's machine, so its last parts are also tried beside the config. */
  static Optional<Path> locate(String given, Place place) {
    List<String> parts = List.of(given.split("[\\\\/]+", -1));
    List<String> candidates = new ArrayList<>(List.of(given));
    IntStream.range(1, parts.size())
        .forEach(i -> candidates.add(String.join("/", parts.subList(i, parts.size()))));
    candidates.add(1, String.join("/", parts));
    try {
      return candidates.stream()
          .map(place.file()::resolveSibling)
          .filter(Files::isRegularFile)
          .findFirst();
    } catch (InvalidPathException e) {
      throw place.refuse("This is not a path: " + e.getReason() + ".");
    }
  }
}
