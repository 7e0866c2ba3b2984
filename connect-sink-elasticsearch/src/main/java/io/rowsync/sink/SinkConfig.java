package io.rowsync.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.elasticsearch.ConnectionConfig;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.json.Json;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Range;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** The sink's settings. */
final class SinkConfig extends AbstractConfig {
  static final String PRIVILEGES =
      "The sink needs the index privileges write and manage, or write alone with schema.ignore=true.";

  static final String INDEX = "index";
  static final String KEY_IGNORE = "key.ignore";
  static final String SCHEMA_IGNORE = "schema.ignore";
  static final String ON_NULL = "behavior.on.null.values";
  static final String ID = "document.id";
  static final String ROUTING = "document.routing";
  static final String TASK_NUMBER = "rowsync.task";
  private static final String WRITE_METHOD = "write.method";
  private static final String ON_MALFORMED = "behavior.on.malformed.documents";
  private static final String DROP_INVALID = "drop.invalid.message";
  private static final String PIPELINE = "ingest.pipeline";
  private static final String SETTINGS = "index.settings";
  private static final String MAPPINGS = "index.mappings";
  private static final String BATCH_SIZE = "batch.size";
  private static final String BULK_BYTES = "bulk.size.bytes";
  private static final String IN_FLIGHT = "max.in.flight.requests";
  private static final String BUFFERED_RECORDS = "max.buffered.records";
  private static final String BUFFERED_BYTES = "max.buffered.bytes";

  enum WriteMethod {
    INSERT,
    UPSERT
  }

  enum OnNull {
    DELETE,
    IGNORE,
    FAIL
  }

  enum OnMalformed {
    FAIL,
    WARN,
    IGNORE
  }

  SinkConfig(Map<String, String> properties) {
    super(definition(), properties, false);
  }

  static ConfigDef definition() {
    return ConnectionConfig.definition()
        .define(
            INDEX,
            ConfigDef.Type.STRING,
            IndexNames.TOPIC,
            (key, index) -> IndexNames.check((String) index),
            Importance.HIGH,
            "The index or alias. ${topic} stands for the topic in lower case.")
        .define(
            SETTINGS,
            ConfigDef.Type.STRING,
            "{}",
            SinkConfig::checkObject,
            Importance.LOW,
            "The settings of a new index, as a JSON object.")
        .define(
            MAPPINGS,
            ConfigDef.Type.STRING,
            "{}",
            SinkConfig::checkObject,
            Importance.LOW,
            "The mapping of a new index, as a JSON object. The sink adds the fields that it lacks.")
        .define(
            ID,
            ConfigDef.Type.STRING,
            "",
            FieldTemplate::check,
            Importance.MEDIUM,
            "The id from fields, such as %{shop}-%{number}, in place of the key.")
        .define(
            ROUTING,
            ConfigDef.Type.STRING,
            "",
            FieldTemplate::check,
            Importance.LOW,
            "The routing from fields, such as %{tenant}.")
        .define(
            PIPELINE,
            ConfigDef.Type.STRING,
            "",
            Importance.LOW,
            "An ingest pipeline for every document.")
        .define(
            DROP_INVALID,
            ConfigDef.Type.BOOLEAN,
            false,
            Importance.LOW,
            "Whether to log and pass over a record that gives no document or no id.")
        .define(
            WRITE_METHOD,
            ConfigDef.Type.STRING,
            "insert",
            oneOf(WriteMethod.values()),
            Importance.MEDIUM,
            "insert replaces the document; upsert merges the record's fields into it.")
        .define(
            KEY_IGNORE,
            ConfigDef.Type.BOOLEAN,
            false,
            Importance.MEDIUM,
            "Whether the id is topic+partition+offset in place of the record's key.")
        .define(
            SCHEMA_IGNORE,
            ConfigDef.Type.BOOLEAN,
            false,
            Importance.MEDIUM,
            "Whether to leave creating and mapping the index to Elasticsearch.")
        .define(
            ON_NULL,
            ConfigDef.Type.STRING,
            "delete",
            oneOf(OnNull.values()),
            Importance.MEDIUM,
            "What a tombstone does: delete, ignore or fail.")
        .define(
            ON_MALFORMED,
            ConfigDef.Type.STRING,
            "fail",
            oneOf(OnMalformed.values()),
            Importance.MEDIUM,
            "What a bad record does when there is no dead-letter queue: fail, warn or ignore.")
        .define(
            BATCH_SIZE,
            ConfigDef.Type.INT,
            2000,
            Range.atLeast(1),
            Importance.LOW,
            "The most records in one request.")
        .define(
            BULK_BYTES,
            ConfigDef.Type.INT,
            5 << 20,
            Range.atLeast(-1),
            Importance.LOW,
            "The most bytes in one request; -1 for no limit. A larger document goes alone.")
        .define(
            IN_FLIGHT,
            ConfigDef.Type.INT,
            5,
            Range.between(1, 1000),
            Importance.LOW,
            "The most requests that a task has under way.")
        .define(
            BUFFERED_RECORDS,
            ConfigDef.Type.INT,
            20_000,
            Range.atLeast(1),
            Importance.LOW,
            "The unwritten records at which a task stops reading.")
        .define(
            BUFFERED_BYTES,
            ConfigDef.Type.LONG,
            32L << 20,
            Range.atLeast(1),
            Importance.LOW,
            "The memory of unwritten records at which a task stops reading.");
  }

  private static void checkObject(String key, @Nullable Object value) {
    if (!(value instanceof String text && text.startsWith("{") && Json.isValid(text))) {
      throw new ConfigException(key, value, "It must be one JSON object");
    }
  }

  private static ConfigDef.Validator oneOf(Enum<?>[] choices) {
    return ConfigDef.CaseInsensitiveValidString.in(
        Stream.of(choices).map(Enum::name).toArray(String[]::new));
  }

  /** Messages, by key, for settings that are each valid but do not go together. */
  Map<String, String> conflicts() {
    Map<String, String> conflicts = new HashMap<>(connection().problems());
    if (upserts() && !pipeline().isEmpty()) {
      conflicts.put(
          PIPELINE, "Elasticsearch runs no pipeline on a merge. Use " + WRITE_METHOD + "=insert.");
    }
    if (ignoresKeys() && template(ID) != null) {
      conflicts.put(ID, "Set either this or " + KEY_IGNORE + ", not both.");
    }
    if (!managesMappings() && newIndex().valueStream().anyMatch(part -> !part.isEmpty())) {
      conflicts.put(
          SCHEMA_IGNORE,
          "With this the sink creates no index, so %s and %s have no effect."
              .formatted(SETTINGS, MAPPINGS));
    }
    return conflicts;
  }

  ConnectionConfig connection() {
    return new ConnectionConfig(originals());
  }

  IndexNames indexNames() {
    return new IndexNames(getString(INDEX));
  }

  /** The body of the request that creates an index. */
  JsonNode newIndex() {
    return Reply.JSON.valueToTree(
        Json.parse(
            "{\"settings\":%s,\"mappings\":%s}"
                .formatted(getString(SETTINGS), getString(MAPPINGS))
                .getBytes(UTF_8)));
  }

  @Nullable FieldTemplate template(String key) {
    return given(key).isEmpty() ? null : new FieldTemplate(key, given(key));
  }

  String pipeline() {
    return given(PIPELINE);
  }

  boolean dropsInvalid() {
    return getBoolean(DROP_INVALID);
  }

  boolean upserts() {
    return choice(WriteMethod.class, WRITE_METHOD) == WriteMethod.UPSERT;
  }

  boolean ignoresKeys() {
    return getBoolean(KEY_IGNORE);
  }

  boolean managesMappings() {
    return !getBoolean(SCHEMA_IGNORE);
  }

  OnNull onNull() {
    return choice(OnNull.class, ON_NULL);
  }

  OnMalformed onMalformed() {
    return choice(OnMalformed.class, ON_MALFORMED);
  }

  private <E extends Enum<E>> E choice(Class<E> type, String key) {
    return Enum.valueOf(type, getString(key).toUpperCase(Locale.ROOT));
  }

  int batchSize() {
    return getInt(BATCH_SIZE);
  }

  int bulkBytes() {
    return getInt(BULK_BYTES) < 0 ? Integer.MAX_VALUE : getInt(BULK_BYTES);
  }

  int maxInFlightRequests() {
    return getInt(IN_FLIGHT);
  }

  int maxBufferedRecords() {
    return getInt(BUFFERED_RECORDS);
  }

  long maxBufferedBytes() {
    return getLong(BUFFERED_BYTES);
  }

  String name() {
    return given("name");
  }

  String taskNumber() {
    return given(TASK_NUMBER);
  }

  /** The value of a key that is not ours, or nothing. */
  String given(String key) {
    return Objects.toString(originals().get(key), "").strip();
  }
}
