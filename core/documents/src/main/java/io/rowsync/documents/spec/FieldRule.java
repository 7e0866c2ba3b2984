package io.rowsync.documents.spec;

import io.rowsync.database.SetupException;
import io.rowsync.database.SqlType;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How a result column becomes a field.
 *
 * @param separator for {@link Kind#ARRAY}, what the text is split at
 * @param dimensions for {@link Kind#VECTOR}; 0 to find them out
 */
public record FieldRule(Kind kind, String separator, int dimensions) {
  /** The rules, named as in the config. */
  public enum Kind {
    OBJECT,
    ARRAY,
    GEO_POINT,
    BOOLEAN,
    UUID,
    VECTOR,
    SKIP
  }

  private static final Set<SqlType> TEXTS =
      EnumSet.of(SqlType.STRING, SqlType.TEXT, SqlType.ENUM, SqlType.LABEL, SqlType.JSON);
  private static final Set<SqlType> FLAGS =
      EnumSet.of(
          SqlType.INTEGER,
          SqlType.UNSIGNED_BIGINT,
          SqlType.DECIMAL,
          SqlType.FLOAT,
          SqlType.DOUBLE,
          SqlType.BOOLEAN,
          SqlType.ONE_BIT,
          SqlType.BITS,
          SqlType.SIXTY_FOUR_BITS);
  private static final Set<SqlType> NUMBER_ARRAYS =
      EnumSet.of(
          SqlType.INTEGER_ARRAY, SqlType.DECIMAL_ARRAY, SqlType.FLOAT_ARRAY, SqlType.DOUBLE_ARRAY);
  private static final String ARRAY_PREFIX = "array:";
  private static final Pattern SIZED_VECTOR = Pattern.compile("(?i)vector: *([1-9]\\d{0,4})");

  /** Whether the values of a column can have the rule's meaning. */
  public boolean takes(SqlType type) {
    boolean isText = TEXTS.contains(type);
    return switch (kind) {
      case BOOLEAN -> isText || FLAGS.contains(type);
      case UUID -> isText || type == SqlType.BINARY || type == SqlType.UUID;
      case VECTOR ->
          isText || type.isVector() || type == SqlType.BINARY || NUMBER_ARRAYS.contains(type);
      default -> true;
    };
  }

  /** The rules among a config's keys, by the column's name that follows the prefix. */
  public static Map<String, FieldRule> allIn(Map<String, ?> properties, String prefix) {
    Map<String, FieldRule> rules = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    properties.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            rules.put(key.substring(prefix.length()), parse(key, String.valueOf(value)));
          }
        });
    return rules;
  }

  private static FieldRule parse(String configKey, String text) {
    String rule = text.stripLeading();
    if (rule.regionMatches(true, 0, ARRAY_PREFIX, 0, ARRAY_PREFIX.length())
        && rule.length() > ARRAY_PREFIX.length()) {
      return new FieldRule(Kind.ARRAY, rule.substring(ARRAY_PREFIX.length()), 0);
    }
    Matcher vector = SIZED_VECTOR.matcher(rule.strip());
    if (vector.matches()) {
      return new FieldRule(Kind.VECTOR, "", Integer.parseInt(vector.group(1)));
    }
    return Stream.of(Kind.values())
        .filter(kind -> kind != Kind.ARRAY && kind.name().equalsIgnoreCase(rule.strip()))
        .map(kind -> new FieldRule(kind, "", 0))
        .findFirst()
        .orElseThrow(
            () ->
                new SetupException(
                    configKey,
                    "'"
                        + text
                        + "' is no rule. Use object, array:SEPARATOR, geo_point, boolean, uuid, vector, vector:DIMENSIONS or skip."));
  }
}
