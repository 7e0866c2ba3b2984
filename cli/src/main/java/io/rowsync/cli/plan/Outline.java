package io.rowsync.cli.plan;

import io.rowsync.connect.ConnectorConfig;
import io.rowsync.record.DocumentIds;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.kafka.common.utils.Utils;

/** As much of a connector's config as a later plan compares. It may be stored: it has no secret. */
public final class Outline {
  /** Below this, the topic of each table that a source has read. */
  static final String TABLES = "tables.";

  private static final Pattern KEPT =
      Pattern.compile(
          "connector\\.class|documents|documents\\.[^.]+\\.topic|topic\\.prefix|table\\.(in|ex)clude\\.list"
              + "|topics|topics\\.regex|index|index\\.(mappings|settings)|transforms\\.[^.]+\\.type");
  private static final Pattern HASHED =
      Pattern.compile(
          "documents\\..*|db\\.timezone|(?!.*(connection\\.|password|secret|token))(transforms|predicates).*");

  private Outline() {}

  public static boolean describes(ConnectorConfig outline, ConnectorConfig connector) {
    return outline.equals(of(connector, Utils.entriesWithPrefix(outline.config(), TABLES)));
  }

  /** Those that a source has written. */
  public static Collection<String> topicsOf(ConnectorConfig outline) {
    return Utils.entriesWithPrefix(outline.config(), TABLES).values();
  }

  /** The tables are given with their topics. */
  public static ConnectorConfig of(ConnectorConfig connector, Map<String, String> tables) {
    Map<String, String> outline = new TreeMap<>();
    connector
        .config()
        .forEach(
            (key, value) -> {
              if (KEPT.matcher(key).matches()) {
                outline.put(key, value);
              } else if (HASHED.matcher(key).matches()) {
                outline.put(key, DocumentIds.sha256(value.strip()));
              }
            });
    tables.forEach((table, topic) -> outline.put(TABLES + table, topic));
    return new ConnectorConfig(connector.name(), outline);
  }
}
