package io.rowsync.cli.files;

import static io.rowsync.cli.files.PipelineDefaults.TOPICS_REGEX;
import static io.rowsync.cli.files.PipelineDefaults.TOPIC_PREFIX;

import io.rowsync.cli.terminal.Failure;
import io.rowsync.connect.ConnectorConfig;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Refuses a pipeline {@code shop.eu} beside a pipeline {@code shop} of whole tables, whose sink
 * takes every topic that starts with {@code shop.}. Connector JSON says its topics itself.
 */
public final class NestedPrefixes {
  private NestedPrefixes() {}

  /** The present connectors are those that are deployed, or that have run in the state folder. */
  public static void refuse(ConnectorFiles files, List<ConnectorConfig> present) {
    Map<String, ConnectorConfig> all = new TreeMap<>();
    Set<String> ofPipelineFiles = new HashSet<>();
    present.forEach(one -> all.put(one.name(), one));
    for (ConnectorFile file : files.all()) {
      all.put(file.name(), file.raw());
      if (PipelineFile.isYaml(file.path())) {
        ofPipelineFiles.add(file.name());
      }
    }
    List<ConnectorConfig> sources =
        all.values().stream().filter(one -> Kind.of(one.config()) == Kind.SOURCE).toList();
    List<ConnectorConfig> sinks =
        all.values().stream().filter(one -> Kind.of(one.config()) == Kind.SINK).toList();
    for (ConnectorConfig outer : sources) {
      String prefix = value(outer, TOPIC_PREFIX);
      for (ConnectorConfig inner : sources) {
        String nested = value(inner, TOPIC_PREFIX);
        if (nested.equals(prefix) || !nested.startsWith(prefix) || !hasOwnSink(nested, sinks)) {
          continue;
        }
        for (ConnectorConfig sink : sinks) {
          if (value(sink, TOPICS_REGEX).equals(PipelineDefaults.everyTopicWith(prefix))
              && (ofPipelineFiles.contains(sink.name())
                  || ofPipelineFiles.contains(inner.name()))) {
            throw Failure.badInput(
                "%s takes every topic that starts with '%s', and so would index those of %s, which start with '%s'. Give one of the sources another topic.prefix, or list the sink's topics."
                    .formatted(sink.name(), prefix, inner.name(), nested));
          }
        }
      }
    }
  }

  /** Without one, the source is meant to feed the wider sink. */
  private static boolean hasOwnSink(String prefix, List<ConnectorConfig> sinks) {
    return sinks.stream()
        .anyMatch(
            sink ->
                value(sink, "topics").startsWith(prefix)
                    || value(sink, TOPICS_REGEX).startsWith(PipelineDefaults.escaped(prefix)));
  }

  private static String value(ConnectorConfig connector, String key) {
    return connector.config().getOrDefault(key, "").strip();
  }
}
