package io.rowsync.migrate.addax;

import com.fasterxml.jackson.databind.node.POJONode;
import io.rowsync.migrate.generate.Connector;
import io.rowsync.migrate.input.Migration;
import io.rowsync.migrate.input.Node;
import io.rowsync.migrate.input.Place;
import io.rowsync.migrate.input.Settings;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns an Addax or DataX job into a reader, and into the command that does the same. */
public final class AddaxImport {
  private static final int SMALLEST_PAGE = 2;
  private static final int LARGEST_PAGE = 10_000;
  private static final Pattern TIME = Pattern.compile("(\\d{1,6})(ms|s|m|h|d)");
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "ms",
          ChronoUnit.MILLIS,
          "s",
          ChronoUnit.SECONDS,
          "m",
          ChronoUnit.MINUTES,
          "h",
          ChronoUnit.HOURS,
          "d",
          ChronoUnit.DAYS);
  private static final List<String> TEXT_WRITERS = List.of("streamwriter", "txtfilewriter");

  private static final String HEADER = "connection.header.";
  private static final Map<String, String> EXPORT_OPTIONS =
      Map.of(
          "connection.url",
          "url",
          "connection.username",
          "user",
          "index",
          "index",
          "columns",
          "columns",
          "search",
          "search",
          "search.type",
          "search-type");

  private final Migration migration;
  private final Map<String, String> keys = new LinkedHashMap<>();

  private AddaxImport(Migration migration) {
    this.migration = migration;
  }

  public static boolean isJob(Node file) {
    return !file.member("job").isEmpty();
  }

  public static void run(Node file, Migration migration) {
    Settings job = migration.settings(file.member("job"));
    Settings setting = job.block("setting");
    Settings speed = setting.block("speed");
    int tasks = speed.count("channel").orElse(1);
    speed.unneeded("The reader is not throttled.", "*");
    setting.unneeded("No document is passed over.", "errorLimit");
    setting.finish();
    List<Settings> contents = job.blocks("content");
    if (contents.isEmpty()) {
      throw job.missing("content");
    }
    contents.forEach(
        content ->
            migration.report().attempt(() -> new AddaxImport(migration).addReader(content, tasks)));
    job.finish();
  }

  private void addReader(Settings content, int tasks) {
    Settings reader = content.block("reader");
    if (!reader.required("name").equals("elasticsearchreader")) {
      throw reader
          .place("name")
          .refuse(
              "Only a job with an elasticsearchreader can be carried over. For a database, use rowsync init.");
    }
    Settings parameter = migration.settings(BareVariables.braced(reader.node("parameter")));
    readConnection(parameter);
    String index = parameter.required("index");
    String name = migration.name(index);
    keys.put("index", index);
    keys.put("topic", Migration.TOPIC_PREFIX + name);
    readColumns(parameter);
    readSearches(parameter);
    parameter.refuse("Put the condition into search.", "filter");
    parameter.unneeded("Elasticsearch 7 and later have no types.", "type", "indexType");
    parameter.unneeded(
        "Tasks read side by side, and retry for as long as an outage lasts.",
        "multiThread",
        "trySize");
    parameter.finish();
    reader.finish();
    readWriter(content.block("writer"));
    content.refuse("Remove it, and add a transform to the reader afterwards.", "transformer");
    content.finish();
    migration
        .add(Connector.reader(name))
        .set("tasks.max", String.valueOf(tasks))
        .setAll("", keys)
        .comment("", "From the job at " + reader.place() + ".")
        .comment("topic", "Takes the place of the job's writer.");
  }

  private void readConnection(Settings parameter) {
    if (parameter.node("accesskey").value() != null) {
      migration
          .report()
          .check(
              parameter.place("accesskey"),
              "Addax passes over accesskey, which it spells accessKey. It is read as the password here.");
    }
    keys.putAll(
        migration.elasticsearch(
            List.of(parameter.required("endpoint").split(",")),
            "http",
            parameter.text("accessId").orElse(""),
            parameter.secret("accessKey", "accesskey"),
            parameter.place("endpoint")));
    parameter.pairs("headers").forEach((name, value) -> migration.addHeader(keys, name, value));
    keys.put("connection.compression", String.valueOf(parameter.flag("compression", true)));
    if (parameter.flag("discovery", false)) {
      keys.put("connection.discovery", "true");
    }
    parameter
        .count("timeout")
        .ifPresent(
            seconds ->
                keys.put(
                    "read.timeout.ms",
                    String.valueOf(Math.min(seconds * 1000L, Integer.MAX_VALUE))));
  }

  /** DataX lists the columns under {@code table}, as objects. */
  private void readColumns(Settings parameter) {
    Settings table = parameter.block("table");
    List<String> columns = new ArrayList<>();
    for (Node column :
        Stream.of(parameter, table)
            .flatMap(block -> block.node("column").items().stream())
            .toList()) {
      if (column.value() instanceof Map) {
        Settings described = migration.settings(column);
        columns.add(described.required("name"));
        described.finish();
      } else {
        columns.add(parameter.text(column));
      }
    }
    table.unneeded("The records go to the topic.", "name");
    table.finish();
    if (columns.isEmpty()) {
      throw parameter.missing("column");
    }
    keys.put("columns", String.join(",", columns));
  }

  private void readSearches(Settings parameter) {
    String type =
        parameter.text("searchType").orElse("dfs_query_then_fetch").toLowerCase(Locale.ROOT);
    switch (type) {
      case "dfs_query_then_fetch", "query_then_fetch" -> keys.put("search.type", type);
      case "scan" ->
          migration
              .report()
              .unneeded(
                  parameter.place("searchType"), "searchType: Every search is read to its end.");
      default ->
          throw parameter
              .place("searchType")
              .refuse("The search type " + type + " gives no documents. Use query_then_fetch.");
    }
    Optional<String> scroll = parameter.text("scroll");
    scroll.ifPresentOrElse(
        time -> keys.put("keep.alive.ms", millis(time, parameter.place("scroll"))),
        () ->
            migration
                .report()
                .check(
                    parameter.place(),
                    "Without scroll, Addax read only the first page of hits. The reader reads them all."));
    parameter.count("batchSize").ifPresent(this::setPageSize);
    List<Map<String, @Nullable Object>> searches =
        parameter.blocks("search").stream()
            .map(search -> search(search, scroll.isPresent()))
            .toList();
    if (!searches.isEmpty()) {
      keys.put(
          "search",
          parameter.text(new Node(parameter.place("search"), new POJONode(searches).toString())));
    }
  }

  private Map<String, @Nullable Object> search(Settings search, boolean scrolls) {
    Map<String, @Nullable Object> body = new LinkedHashMap<>();
    for (String member : List.of("query", "post_filter", "min_score", "runtime_mappings")) {
      if (!search.node(member).isEmpty()) {
        body.put(member, search.node(member).plain());
      }
    }
    if (scrolls) {
      search.count("size").ifPresent(this::setPageSize);
    }
    search.refuse("The reader reads every hit. Narrow the query instead.", "size", "from");
    if (List.of("_doc").equals(search.node("sort").items().stream().map(Node::plain).toList())) {
      migration
          .report()
          .unneeded(search.place("sort"), "sort: Hits are read in the index's own order.");
    } else if (!search.node("sort").isEmpty()) {
      migration
          .report()
          .error(
              search.place("sort"),
              "sort cannot be carried over. Hits are read in the index's own order.");
    }
    search.unneeded(
        "Addax wrote only the hits' columns.",
        "aggregations",
        "aggs",
        "highlight",
        "track_total_hits");
    requireColumnsIn(search.node("_source"));
    search.finish();
    return body;
  }

  /** The reader fetches its columns whatever the search says, so that must hide none of them. */
  private void requireColumnsIn(Node source) {
    if (source.value() == null) {
      return;
    }
    List<String> fetched =
        source.items().stream().map(item -> String.valueOf(item.plain())).toList();
    List<String> columns = List.of(keys.getOrDefault("columns", "").split(",", -1));
    if (!fetched.equals(List.of("true"))
        && !columns.stream().allMatch(name -> name.equals("_id") || fetched.contains(name))) {
      throw source
          .place()
          .refuse(
              "_source may hide some of the columns. List the fields to read in column, and remove it.");
    }
    migration.report().unneeded(source.place(), "_source: Only the columns are read.");
  }

  private void setPageSize(int hits) {
    keys.put("batch.size", String.valueOf(Math.min(Math.max(hits, SMALLEST_PAGE), LARGEST_PAGE)));
  }

  private void readWriter(Settings writer) {
    String name = writer.required("name");
    if (!TEXT_WRITERS.contains(name)) {
      throw writer
          .place("name")
          .refuse(
              "The "
                  + name
                  + " cannot be carried over. Change it to streamwriter, and let a sink connector take the reader's topic to that system.");
    }
    migration
        .report()
        .check(
            writer.place("name"),
            name
                + " is left out, and the documents go to the topic "
                + keys.get("topic")
                + ". To print them instead: "
                + exportCommand());
  }

  private String exportCommand() {
    StringBuilder command = new StringBuilder("rowsync export --format csv");
    keys.forEach(
        (key, value) -> {
          if (EXPORT_OPTIONS.containsKey(key)) {
            command
                .append(" --")
                .append(EXPORT_OPTIONS.get(key))
                .append(' ')
                .append(forShell(value));
          } else if (key.startsWith(HEADER)) {
            command
                .append(" --header ")
                .append(forShell(key.substring(HEADER.length()) + ": "))
                .append('"')
                .append(value.replace("${env:", "${"))
                .append('"');
          }
        });
    return command.toString();
  }

  private static String forShell(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }

  private static String millis(String time, Place place) {
    Matcher parts = TIME.matcher(time);
    if (!parts.matches()) {
      throw place.refuse("Write scroll as a time, such as 3m.");
    }
    return String.valueOf(
        Duration.of(
                Long.parseLong(parts.group(1)),
                UNITS.getOrDefault(parts.group(2), ChronoUnit.MILLIS))
            .toMillis());
  }
}
