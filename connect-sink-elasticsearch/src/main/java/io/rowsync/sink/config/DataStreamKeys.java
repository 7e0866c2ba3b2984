package io.rowsync.sink.config;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigException;

/** The settings that name a data stream by Elastic's scheme, type-dataset-namespace. */
record DataStreamKeys(AbstractConfig config) {
  static final String TIMESTAMP = "data.stream.timestamp.field";
  private static final String TYPE = "data.stream.type";
  private static final String DATASET = "data.stream.dataset";
  private static final String NAMESPACE = "data.stream.namespace";
  private static final String NONE = "none";

  static ConfigDef define(ConfigDef definition) {
    return definition
        .define(
            TYPE,
            ConfigDef.Type.STRING,
            NONE,
            Importance.LOW,
            "Such as logs or metrics: appends to the data stream TYPE-DATASET-NAMESPACE.")
        .define(DATASET, ConfigDef.Type.STRING, "", Importance.LOW, "The second part of that name.")
        .define(
            NAMESPACE, ConfigDef.Type.STRING, IndexNames.TOPIC, Importance.LOW, "The third part.")
        .define(
            TIMESTAMP,
            ConfigDef.Type.LIST,
            List.of(),
            Importance.LOW,
            "Fields, of which the first that a record has becomes its @timestamp in a data stream.");
  }

  boolean namesStream() {
    return !part(TYPE).isEmpty() && !part(TYPE).equals(NONE);
  }

  String name() {
    return String.join("-", part(TYPE), part(DATASET), part(NAMESPACE));
  }

  Map<String, String> conflicts() {
    Map<String, String> conflicts = new HashMap<>();
    if (namesStream() == part(DATASET).isEmpty()) {
      conflicts.put(namesStream() ? TYPE : DATASET, "Set both %s and %s.".formatted(TYPE, DATASET));
    } else if (namesStream() && !part(SinkKeys.INDEX).equals(IndexNames.TOPIC)) {
      conflicts.put(SinkKeys.INDEX, "Set either this or " + TYPE + ", not both.");
    } else if (namesStream()) {
      for (String key : List.of(TYPE, DATASET, NAMESPACE)) {
        try {
          IndexNames.check(key, part(key));
        } catch (ConfigException e) {
          conflicts.put(key, String.valueOf(e.getMessage()));
        }
      }
    }
    return conflicts;
  }

  private String part(String key) {
    return config.getString(key).toLowerCase(Locale.ROOT);
  }
}
