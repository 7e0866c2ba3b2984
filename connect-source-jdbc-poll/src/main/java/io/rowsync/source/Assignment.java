package io.rowsync.source;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowsync.database.Database;
import io.rowsync.database.SetupException;
import io.rowsync.documents.plan.Planner;
import io.rowsync.documents.spec.DocumentSpec;
import io.rowsync.engine.sync.Definition;
import io.rowsync.source.config.DocumentKeys;
import io.rowsync.source.config.NamedTable;
import io.rowsync.source.config.SourceConfig;
import io.rowsync.source.config.SourceKeys;
import io.rowsync.source.config.TopicNames;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;

/** The tables and documents of a connector, or one task's share of them. */
public record Assignment(List<NamedTable> tables, List<String> documents) {
  private static final String TASK_KEY = "task.assignment";
  private static final ObjectMapper JSON = new ObjectMapper();

  public static Assignment fromTaskConfig(Map<String, String> properties) {
    try {
      return JSON.readValue(properties.get(TASK_KEY), Assignment.class);
    } catch (JsonProcessingException e) {
      throw new ConnectException(
          "The task's " + TASK_KEY + " is malformed. Restart the connector.", e);
    }
  }

  /**
   * Deals the topics out to tasks. Documents that share a topic share its ledger, and so a task.
   */
  static List<Assignment> split(
      List<NamedTable> tables, List<DocumentSpec> documents, String topicPrefix, int maxTasks) {
    Function<NamedTable, String> topicOf = table -> TopicNames.of(topicPrefix, table.name());
    List<String> topics =
        Stream.concat(tables.stream().map(topicOf), documents.stream().map(DocumentSpec::topic))
            .distinct()
            .sorted()
            .toList();
    int tasks = Math.min(maxTasks, topics.size());
    return IntStream.range(0, tasks)
        .mapToObj(
            task -> {
              Predicate<String> isHere =
                  topic -> Collections.binarySearch(topics, topic) % tasks == task;
              return new Assignment(
                  tables.stream().filter(table -> isHere.test(topicOf.apply(table))).toList(),
                  documents.stream()
                      .filter(document -> isHere.test(document.topic()))
                      .map(DocumentSpec::name)
                      .toList());
            })
        .toList();
  }

  /** The names that the offsets go by. */
  public List<String> names() {
    return Stream.concat(tables.stream().map(NamedTable::name), documents.stream()).toList();
  }

  /** Secrets keep their keys, so Connect stores a reference to one as that reference. */
  Map<String, String> toTaskConfig(Map<String, String> connectorProperties) {
    Map<String, String> properties = new HashMap<>(connectorProperties);
    properties.put(TASK_KEY, JSON.valueToTree(this).toString());
    return properties;
  }

  List<Definition> definitions(Database database, SourceConfig config) {
    Planner planner = config.planner(database);
    List<Definition> definitions =
        Stream.concat(
                tables.stream()
                    .map(
                        table ->
                            new Definition(
                                table.name(),
                                TopicNames.of(config.topicPrefix(), table.name()),
                                !config.tables().lists(table),
                                () -> planner.table(table.table(), SourceKeys.INCLUDE))),
                config.documents().stream()
                    .filter(spec -> documents.contains(spec.name()))
                    .map(
                        spec ->
                            new Definition(
                                spec.name(), spec.topic(), false, () -> planner.query(spec))))
            .toList();
    Set<String> names = new HashSet<>();
    for (Definition definition : definitions) {
      if (!names.add(definition.name())) {
        throw new SetupException(
            DocumentKeys.DOCUMENTS,
            definition.name()
                + " is both a document and an included table. Rename the document, or list the table in table.exclude.list.");
      }
    }
    return definitions;
  }
}
