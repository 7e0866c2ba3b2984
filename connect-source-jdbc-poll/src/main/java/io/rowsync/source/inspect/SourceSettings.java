package io.rowsync.source.inspect;

import io.rowsync.database.ConnectionSettings;
import io.rowsync.documents.spec.DocumentSpec;
import io.rowsync.engine.ledger.Entry;
import io.rowsync.engine.scheduler.Schedule;
import io.rowsync.source.Assignment;
import io.rowsync.source.config.DocumentKeys;
import io.rowsync.source.config.SourceConfig;
import io.rowsync.source.config.TopicNames;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;

/** Reads a source's settings as the source does, without its database. */
public final class SourceSettings {
  private SourceSettings() {}

  /** Throws a ConfigException if any of the settings is bad. */
  public static ConnectionSettings connection(Map<String, String> config) {
    return new SourceConfig(config).connection();
  }

  /**
   * Throws a SetupException for the first key of a document that is missing, malformed or unknown.
   */
  public static void requireDocuments(Map<String, String> config) {
    List<?> unused = DocumentKeys.read(config, "");
  }

  /** For each document, a schema with no fields that carries its mappings and settings. */
  public static Map<String, Schema> declarations(Map<String, String> config) {
    return DocumentKeys.read(config, "").stream()
        .collect(
            Collectors.toMap(
                DocumentSpec::name,
                document -> document.indexSpec().addTo(SchemaBuilder.struct()).build()));
  }

  /** What follows the prefix in the topic of a document with this name. */
  public static String topicOf(String document) {
    return TopicNames.of("", document);
  }

  /** Whether the entry header of a stored record is from a connector of this name. */
  public static boolean hasWritten(String connector, byte[] entryHeader) {
    return Entry.fromHeader(entryHeader).isOf(connector);
  }

  /** The names of one task's tables and queries. */
  public static List<String> documentsOfTask(Map<String, String> taskConfig) {
    return Assignment.fromTaskConfig(taskConfig).names();
  }

  /** Into how many parts each of one task's tables and queries is split. */
  public static Map<String, Integer> partCountsOfTask(Map<String, String> taskConfig) {
    Assignment assignment = Assignment.fromTaskConfig(taskConfig);
    Map<String, Integer> counts = new HashMap<>();
    assignment.names().forEach(name -> counts.put(name, 1));
    assignment.parts().forEach((name, parts) -> counts.put(name, parts.layout().parts()));
    return counts;
  }

  /** Throws IllegalArgumentException, with the reason, if the cron expression is malformed. */
  public static void requireSchedule(String expression) {
    Schedule unused = Schedule.parse(expression, ZoneOffset.UTC);
  }
}
