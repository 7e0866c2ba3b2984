package io.rowsync.sink;

import io.rowsync.plugin.Validation;
import io.rowsync.plugin.Version;
import io.rowsync.sink.config.ConfluentKeys;
import io.rowsync.sink.config.SinkConfig;
import io.rowsync.sink.config.SinkKeys;
import io.rowsync.sink.inspect.IndexReport;
import io.rowsync.sink.inspect.IndexReports;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.sink.SinkConnector;

/** Writes the records of Kafka topics to Elasticsearch or OpenSearch. */
public final class IndexSinkConnector extends SinkConnector {
  private Map<String, String> properties = Map.of();

  @Override
  public String version() {
    return Version.get();
  }

  @Override
  public ConfigDef config() {
    return SinkKeys.definition();
  }

  @Override
  public Config validate(Map<String, String> properties) {
    Validation validation = new Validation(config(), properties);
    String request = properties.get(IndexReport.KEY);
    if (request != null && !validation.hasErrors()) {
      String reports = IndexReports.answer(new SinkConfig(properties), request);
      Config result = validation.result();
      result
          .configValues()
          .add(new ConfigValue(IndexReport.KEY, reports, List.of(), new ArrayList<>()));
      return result;
    }
    validation.rejectMisspeltKeys(ConfluentKeys::isKnown);
    ConfluentKeys.refused(properties).forEach(validation::error);
    if (!validation.hasErrors()) {
      SinkConfig config = new SinkConfig(properties);
      config.conflicts().forEach(validation::error);
      if (!validation.hasErrors()) {
        AccessCheck.run(config, validation);
      }
    }
    return validation.result();
  }

  @Override
  public void start(Map<String, String> properties) {
    this.properties = properties;
  }

  @Override
  public Class<? extends Task> taskClass() {
    return IndexSinkTask.class;
  }

  @Override
  public List<Map<String, String>> taskConfigs(int maxTasks) {
    List<Map<String, String>> configs = new ArrayList<>();
    for (int task = 0; task < maxTasks; task++) {
      Map<String, String> config = new HashMap<>(properties);
      config.put(SinkKeys.TASK_NUMBER, Integer.toString(task));
      configs.add(config);
    }
    return configs;
  }

  @Override
  public void stop() {}
}
