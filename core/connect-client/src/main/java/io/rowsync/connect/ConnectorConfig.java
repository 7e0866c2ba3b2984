package io.rowsync.connect;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** What is POSTed to Connect to create a connector. Each method returns a changed copy. */
public record ConnectorConfig(String name, Map<String, String> config) {
  public ConnectorConfig {
    config = Collections.unmodifiableMap(new TreeMap<>(config));
  }

  public static ConnectorConfig read(Path file) {
    return Unchecked.get(
        "read " + file, () -> Json.MAPPER.readValue(file.toFile(), ConnectorConfig.class));
  }

  public static ConnectorConfig of(String name, JsonNode config) {
    var settings = new TreeMap<String, String>();
    config.forEachEntry((key, value) -> settings.put(key, value.asText()));
    return new ConnectorConfig(name, settings);
  }

  public ConnectorConfig named(String newName) {
    return new ConnectorConfig(newName, config);
  }

  public ConnectorConfig with(String key, String value) {
    return with(Map.of(key, value));
  }

  public ConnectorConfig with(Map<String, String> overrides) {
    var changed = new TreeMap<>(config);
    changed.putAll(overrides);
    return new ConnectorConfig(name, changed);
  }

  public ConnectorConfig without(String... keys) {
    var changed = new TreeMap<>(config);
    for (String key : keys) {
      changed.remove(key);
    }
    return new ConnectorConfig(name, changed);
  }
}
