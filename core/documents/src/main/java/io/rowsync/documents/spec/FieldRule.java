package io.rowsync.documents.spec;

import io.rowsync.database.SetupException;
import java.util.stream.Stream;

/**
 * How a result column becomes a field.
 *
 * @param separator for {@link Kind#ARRAY}, what the text is split at
 */
public record FieldRule(Kind kind, String separator) {
  /** The rules, named as in the config. */
  public enum Kind {
    OBJECT,
    ARRAY,
    GEO_POINT,
    SKIP
  }

  private static final String ARRAY_PREFIX = "array:";

  public static FieldRule parse(String configKey, String text) {
    String rule = text.stripLeading();
    if (rule.regionMatches(true, 0, ARRAY_PREFIX, 0, ARRAY_PREFIX.length())
        && rule.length() > ARRAY_PREFIX.length()) {
      return new FieldRule(Kind.ARRAY, rule.substring(ARRAY_PREFIX.length()));
    }
    return Stream.of(Kind.OBJECT, Kind.GEO_POINT, Kind.SKIP)
        .filter(kind -> kind.name().equalsIgnoreCase(rule.strip()))
        .map(kind -> new FieldRule(kind, ""))
        .findFirst()
        .orElseThrow(
            () ->
                new SetupException(
                    configKey,
                    "'" + text + "' is no rule. Use object, array:SEPARATOR, geo_point or skip."));
  }
}
