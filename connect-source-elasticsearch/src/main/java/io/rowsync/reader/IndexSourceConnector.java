package io.rowsync.reader;

import io.rowsync.plugin.Version;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceConnector;

/** Reads the documents of an Elasticsearch or OpenSearch index into a topic. */
public final class IndexSourceConnector extends SourceConnector {
  private Map<String, String> properties = Map.of();

  @Override
  public String version() {
    return Version.get();
  }

  @Override
  public ConfigDef config() {
    return ReaderConfig.definition();
  }

  @Override
  public Config validate(Map<String, String> properties) {
    return ReaderValidator.validate(properties);
  }

  @Override
  public void start(Map<String, String> properties) {
    this.properties = properties;
  }

  @Override
  public Class<? extends Task> taskClass() {
    return IndexSourceTask.class;
  }

  @Override
  public List<Map<String, String>> taskConfigs(int maxTasks) {
    return IntStream.range(0, maxTasks).mapToObj(task -> taskConfig(task, maxTasks)).toList();
  }

  private Map<String, String> taskConfig(int task, int tasks) {
    Map<String, String> config = new HashMap<>(properties);
    config.put(ReaderConfig.TASK_NUMBER, Integer.toString(task));
    config.put(ReaderConfig.TASK_COUNT, Integer.toString(tasks));
    return config;
  }

  @Override
  public boolean alterOffsets(
      Map<String, String> properties, Map<Map<String, ?>, Map<String, ?>> offsets) {
    offsets.forEach(
        (partition, offset) -> {
          // Any offset may be removed, also one that another kind of connector left.
          if (offset != null) {
            if (!Part.isPartition(partition)) {
              throw new ConnectException(
                  "A partition must be {\"part\": \"INDEX/SHARD/SEARCH\"}, not " + partition);
            }
            Position unused = Position.parse(offset);
          }
        });
    return true;
  }

  @Override
  public void stop() {}
}
