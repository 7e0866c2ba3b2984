package io.rowsync.transforms;

import static io.rowsync.plugin.Validators.parsedBy;
import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Importance.MEDIUM;
import static org.apache.kafka.common.config.ConfigDef.NO_DEFAULT_VALUE;
import static org.apache.kafka.common.config.ConfigDef.Range.atLeast;

import io.rowsync.database.ConnectionSettings;
import io.rowsync.database.SetupException;
import io.rowsync.documents.spec.FieldRule;
import io.rowsync.documents.spec.NestedAs;
import io.rowsync.documents.spec.QuerySpec;
import io.rowsync.documents.sql.SelectParser;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/** The settings of {@link Enrich}. */
final class EnrichConfig {
  private static final String URL = "connection.url";
  private static final String USER = "connection.user";
  private static final String PASSWORD = "connection.password";
  private static final String QUERY = "query";
  private static final String TARGET = "target";
  private static final String SINGLE = "single";
  private static final String AS = "as";
  private static final String CACHE_SIZE = "cache.max.mb";
  private static final String CACHE_LIFETIME = "cache.ttl.ms";
  private static final String TIME_ZONE = "db.timezone";
  private static final String TIMEOUT = "query.timeout.ms";
  private static final long CACHE_MILLIS = 5000;

  private final AbstractConfig values;
  private final Map<String, FieldRule> rules;

  EnrichConfig(Map<String, ?> properties) {
    values = new AbstractConfig(definition(), properties, false);
    rules = FieldRule.allIn(properties, "fields.");
  }

  static ConfigDef definition() {
    return new ConfigDef()
        .define(URL, ConfigDef.Type.PASSWORD, NO_DEFAULT_VALUE, HIGH, "The database's JDBC URL.")
        .define(USER, ConfigDef.Type.STRING, null, HIGH, "A user with the SELECT privilege.")
        .define(PASSWORD, ConfigDef.Type.PASSWORD, null, HIGH, "That user's password.")
        .define(
            QUERY,
            ConfigDef.Type.STRING,
            NO_DEFAULT_VALUE,
            parsedBy(EnrichConfig::requireSelect),
            HIGH,
            "One SELECT, in which :field or :path.to.field stands for a value of the record.")
        .define(
            TARGET,
            ConfigDef.Type.STRING,
            NO_DEFAULT_VALUE,
            parsedBy(EnrichConfig::requirePath),
            HIGH,
            "The path of the field that gets the rows.")
        .define(
            SINGLE,
            ConfigDef.Type.BOOLEAN,
            false,
            MEDIUM,
            "Give one object or null, not an array. A second row is an error.")
        .define(
            AS,
            ConfigDef.Type.STRING,
            "objects",
            parsedBy(text -> NestedAs.parse(AS, text)),
            MEDIUM,
            "objects; values, for one column as plain values; fields, for two columns as the names and values of one object.")
        .define(
            CACHE_SIZE,
            ConfigDef.Type.INT,
            32,
            atLeast(0),
            LOW,
            "The most memory for cached answers, per task.")
        .define(
            CACHE_LIFETIME,
            ConfigDef.Type.LONG,
            null,
            (key, millis) -> atLeast(0).ensureValid(key, Objects.requireNonNullElse(millis, 0)),
            MEDIUM,
            "How long an answer is used again, even if it is older than the record. 0 asks for every record.")
        .define(
            TIME_ZONE,
            ConfigDef.Type.STRING,
            null,
            parsedBy(ZoneId::of),
            LOW,
            "The zone of DATETIME columns, whose values then get its offset.")
        .define(
            TIMEOUT,
            ConfigDef.Type.INT,
            60_000,
            atLeast(1),
            LOW,
            "A query that takes longer is ended and tried again.");
  }

  ConnectionSettings connection() {
    // Kafka trims what it parses, and a password may end in a space.
    Object password = values.originals().get(PASSWORD);
    return new ConnectionSettings(
        values.getPassword(URL).value(),
        values.getString(USER),
        password == null ? null : password.toString(),
        Duration.ofMillis(values.getInt(TIMEOUT)));
  }

  QuerySpec.Nested query() {
    QuerySpec query =
        new QuerySpec("", QUERY, values.getString(QUERY), rules, List.of(), List.of());
    return new QuerySpec.Nested(
        target(), values.getBoolean(SINGLE), NestedAs.parse(AS, values.getString(AS)), query);
  }

  String target() {
    return values.getString(TARGET);
  }

  long cacheBytes() {
    return (long) values.getInt(CACHE_SIZE) << 20;
  }

  Duration cacheLifetime() {
    return Duration.ofMillis(
        Objects.requireNonNullElse(values.getLong(CACHE_LIFETIME), CACHE_MILLIS));
  }

  boolean allowsStaleAnswers() {
    return values.getLong(CACHE_LIFETIME) != null;
  }

  @Nullable ZoneId dateTimeZone() {
    String zone = values.getString(TIME_ZONE);
    return zone == null ? null : ZoneId.of(zone);
  }

  /** A validator cannot see the URL, so a query passes if either dialect reads it. */
  private static void requireSelect(String sql) {
    try {
      SelectParser.parse(sql, Set.of(), QUERY);
    } catch (SetupException notMySql) {
      SelectParser.parsePostgres(sql, QUERY);
    }
  }

  private static void requirePath(String path) {
    if (List.of(path.split("\\.", -1)).contains("")) {
      throw new SetupException(TARGET, "Name a field, such as brand or lines.product.");
    }
  }
}
