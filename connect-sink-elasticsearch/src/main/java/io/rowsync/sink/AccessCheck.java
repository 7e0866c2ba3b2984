package io.rowsync.sink;

import io.rowsync.elasticsearch.ConnectionCheck;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.elasticsearch.Verdict;
import io.rowsync.plugin.Validation;
import io.rowsync.sink.config.IndexNames;
import io.rowsync.sink.config.SinkConfig;
import io.rowsync.sink.config.SinkKeys;
import io.rowsync.sink.index.IndexDefinition;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.connect.errors.ConnectException;

/** The part of validation that asks the cluster. It needs no privilege beyond the task's own. */
final class AccessCheck {
  private AccessCheck() {}

  static void run(SinkConfig config, Validation validation) {
    List<String> indices;
    try {
      indices = knownIndices(config);
    } catch (ConnectException e) {
      validation.error(SinkKeys.INDEX, String.valueOf(e.getMessage()));
      return;
    }
    ConnectionCheck check = new ConnectionCheck(config.connection(), validation);
    check.run(
        SinkConfig.PRIVILEGES,
        cluster -> {
          for (String index :
              indices.isEmpty() ? List.of(config.indexNames().of("topic")) : indices) {
            Reply reply = IndexDefinition.identify(cluster, index);
            if (check.reached(reply)
                && reply.status() == 403
                && reply.verdict() == Verdict.FATAL
                && config.managesMappings()
                && !indices.isEmpty()) {
              validation.error(
                  config.connection().identityKey(),
                  "Index '%s': %s %s".formatted(index, reply.describe(), SinkConfig.PRIVILEGES));
            }
            if (validation.hasErrors()) {
              return;
            }
          }
        });
  }

  /** None when a pattern or a transform decides the topics. */
  private static List<String> knownIndices(SinkConfig config) {
    IndexNames names = config.indexNames();
    if (!names.dependsOnTopic()) {
      return List.of(names.template());
    }
    String topics = config.given("transforms").isEmpty() ? config.given("topics") : "";
    return Pattern.compile(",")
        .splitAsStream(topics)
        .filter(topic -> !topic.isBlank())
        .map(topic -> names.of(topic.strip()))
        .toList();
  }
}
