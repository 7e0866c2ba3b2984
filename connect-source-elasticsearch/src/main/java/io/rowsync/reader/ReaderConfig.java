package io.rowsync.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.elasticsearch.ConnectionConfig;
import io.rowsync.elasticsearch.search.Columns;
import io.rowsync.elasticsearch.search.Search;
import io.rowsync.elasticsearch.search.SearchBodies;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.CaseInsensitiveValidString;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Range;
import org.apache.kafka.common.config.ConfigException;

/** The reader's settings. */
public final class ReaderConfig extends AbstractConfig {
  static final String PRIVILEGES =
      "The reader needs the index privileges read and view_index_metadata.";

  static final String INDEX = "index";
  static final String SEARCH = "search";
  static final String MODE = "mode";
  static final String CURSOR_FIELD = "cursor.field";
  static final String TASK_NUMBER = "rowsync.task";
  static final String TASK_COUNT = "rowsync.tasks";
  private static final String TOPIC = "topic";
  private static final String COLUMNS = "columns";
  private static final String SEARCH_TYPE = "search.type";
  private static final String POLL_INTERVAL = "poll.interval.ms";
  private static final String LATE_WINDOW = "late.window.ms";
  private static final String BATCH_SIZE = "batch.size";
  private static final String KEEP_ALIVE = "keep.alive.ms";

  ReaderConfig(Map<String, String> properties) {
    super(definition(), properties, false);
  }

  public static ConfigDef definition() {
    return ConnectionConfig.definition()
        .define(
            INDEX,
            ConfigDef.Type.STRING,
            ConfigDef.NO_DEFAULT_VALUE,
            new ConfigDef.NonEmptyString(),
            Importance.HIGH,
            "An index, alias, data stream or pattern; several are separated by commas.")
        .define(
            TOPIC,
            ConfigDef.Type.STRING,
            ConfigDef.NO_DEFAULT_VALUE,
            readBy(topic -> checkTopic((String) topic)),
            Importance.HIGH,
            "The topic to write to.")
        .define(
            SEARCH,
            ConfigDef.Type.STRING,
            "{}",
            readBy(json -> bodies((String) json)),
            Importance.HIGH,
            "The body of a search, or a JSON array of several. The default matches every document.")
        .define(
            COLUMNS,
            ConfigDef.Type.LIST,
            "",
            readBy(names -> new Columns(((List<?>) names).stream().map(String::valueOf).toList())),
            Importance.HIGH,
            "The fields of a record, in their order. The default is the whole document.")
        .define(
            MODE,
            ConfigDef.Type.STRING,
            "once",
            CaseInsensitiveValidString.in("once", "follow"),
            Importance.HIGH,
            "once reads what there is; follow goes on with every new or changed document.")
        .define(
            CURSOR_FIELD,
            ConfigDef.Type.STRING,
            "",
            Importance.MEDIUM,
            "When following, the field that orders a shard's new documents. The default is the order of writing.")
        .define(
            POLL_INTERVAL,
            ConfigDef.Type.INT,
            2000,
            Range.atLeast(10),
            Importance.MEDIUM,
            "How often to look for new documents and new indices.")
        .define(
            LATE_WINDOW,
            ConfigDef.Type.INT,
            10_000,
            Range.atLeast(0),
            Importance.LOW,
            "How long a write may become visible after a later one, beyond the index's refresh interval.")
        .define(
            SEARCH_TYPE,
            ConfigDef.Type.STRING,
            "query_then_fetch",
            CaseInsensitiveValidString.in("query_then_fetch", "dfs_query_then_fetch"),
            Importance.LOW,
            "query_then_fetch or dfs_query_then_fetch. It matters only with min_score.")
        .define(
            BATCH_SIZE,
            ConfigDef.Type.INT,
            2000,
            Range.between(2, 10_000),
            Importance.LOW,
            "The most documents in one request. Large documents are read in fewer, about 8 MB.")
        .define(
            KEEP_ALIVE,
            ConfigDef.Type.INT,
            300_000,
            Range.between(1, 86_400_000),
            Importance.LOW,
            "How long the server keeps a point in time between two requests.");
  }

  /** A value is valid if it can be read. */
  private static ConfigDef.Validator readBy(Consumer<Object> reader) {
    return (key, value) -> {
      try {
        if (value != null) {
          reader.accept(value);
        }
      } catch (IllegalArgumentException e) {
        throw new ConfigException(key + ": " + e.getMessage());
      }
    };
  }

  private static void checkTopic(String topic) {
    if (!topic.matches("(?!\\.\\.?$)[\\w.-]{1,249}")) {
      throw new IllegalArgumentException(
          "A topic's name has up to 249 letters, digits, dots, hyphens and underscores.");
    }
  }

  private static List<ObjectNode> bodies(String json) {
    List<ObjectNode> bodies = SearchBodies.parse(json.isBlank() ? "{}" : json);
    if (bodies.stream().anyMatch(body -> body.has("sort"))) {
      throw new IllegalArgumentException(
          "A search cannot have 'sort'. When following, " + CURSOR_FIELD + " gives the order.");
    }
    return bodies;
  }

  ConnectionConfig connection() {
    return new ConnectionConfig(originals());
  }

  String index() {
    return getString(INDEX).replaceAll("\\s*,\\s*", ",");
  }

  String topic() {
    return getString(TOPIC);
  }

  List<Search> searches() {
    Search.Type type = Search.Type.valueOf(getString(SEARCH_TYPE).toUpperCase(Locale.ROOT));
    return bodies(getString(SEARCH)).stream()
        .map(body -> Search.of(index(), body).withType(type))
        .toList();
  }

  /** Changes with whatever changes the records of a search, or what its position means. */
  String fingerprint(int search) {
    Object body = bodies(getString(SEARCH)).get(search);
    String definition = List.of(body, columns().names(), follows(), cursorField()).toString();
    return UUID.nameUUIDFromBytes(definition.getBytes(UTF_8)).toString();
  }

  Columns columns() {
    return new Columns(getList(COLUMNS));
  }

  boolean follows() {
    return getString(MODE).equalsIgnoreCase("follow");
  }

  String cursorField() {
    return given(CURSOR_FIELD);
  }

  Duration pollInterval() {
    return Duration.ofMillis(getInt(POLL_INTERVAL));
  }

  Duration lateWindow() {
    return Duration.ofMillis(getInt(LATE_WINDOW));
  }

  int batchSize() {
    return getInt(BATCH_SIZE);
  }

  Duration keepAlive() {
    return Duration.ofMillis(getInt(KEEP_ALIVE));
  }

  /** Every task works this out alike, so a new index needs no rebalance. */
  boolean isOwn(Shard shard) {
    int tasks = Integer.parseInt(given(TASK_COUNT));
    return Math.floorMod((long) shard.index().hashCode() + shard.number(), tasks)
        == Integer.parseInt(given(TASK_NUMBER));
  }

  /** The value of any key, or nothing. */
  String given(String key) {
    return Objects.toString(originals().get(key), "").strip();
  }
}
