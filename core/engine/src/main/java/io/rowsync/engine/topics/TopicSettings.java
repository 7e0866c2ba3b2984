package io.rowsync.engine.topics;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.TopicConfig;

/** The settings under which a topic can hold a ledger. */
final class TopicSettings {
  private static final long KEEP_DELETES_MILLIS = Duration.ofDays(30).toMillis();

  /**
   * The index keeps an id's highest version, which a worker with a fast clock may have written
   * before the latest record. A task must get to read both before compaction drops the first.
   */
  private static final long KEEP_REPLACED_MILLIS = Duration.ofHours(1).toMillis();

  private static final long RECORD_BYTES = 32 << 20;

  static final Map<String, String> OF_NEW_TOPIC =
      Map.of(
          TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT,
          TopicConfig.DELETE_RETENTION_MS_CONFIG, String.valueOf(KEEP_DELETES_MILLIS),
          TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG, String.valueOf(KEEP_REPLACED_MILLIS),
          TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(RECORD_BYTES));

  private TopicSettings() {}

  /** What must change before the topic is fit. */
  static Map<String, String> lacking(Config config) {
    Map<String, String> changes = new LinkedHashMap<>();
    String policy = config.get(TopicConfig.CLEANUP_POLICY_CONFIG).value();
    if (!policy.equals(TopicConfig.CLEANUP_POLICY_COMPACT)) {
      changes.put(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT);
    }
    raise(config, TopicConfig.DELETE_RETENTION_MS_CONFIG, KEEP_DELETES_MILLIS, changes);
    raise(config, TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG, KEEP_REPLACED_MILLIS, changes);
    return changes;
  }

  /** What makes the topic as good as a new one. No limit is lowered. */
  static Map<String, String> toAdopt(Config config) {
    Map<String, String> changes = lacking(config);
    raise(config, TopicConfig.MAX_MESSAGE_BYTES_CONFIG, RECORD_BYTES, changes);
    return changes;
  }

  /** A setting that the broker does not have cannot be asked for. */
  private static void raise(Config config, String key, long least, Map<String, String> changes) {
    ConfigEntry setting = config.get(key);
    if (setting != null && Long.parseLong(setting.value()) < least) {
      changes.put(key, String.valueOf(least));
    }
  }
}
