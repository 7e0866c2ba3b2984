package io.rowsync.plugin;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;

/** Collects the errors of a connector's {@code validate()}, each pinned to its key. */
public final class Validation {
  private static final Pattern CONNECT_KEYS =
      Pattern.compile(
          "name|topics|topics\\.regex|connector\\.(class|plugin\\.version)"
              + "|tasks\\.max(\\.enforce)?|config\\.action\\.reload|exactly\\.once\\.support"
              + "|offsets\\.storage\\.topic|(producer|consumer|admin)\\.override\\..*"
              + "|((key|value|header)\\.converter|transforms|predicates|topic\\.creation"
              + "|transaction\\.boundary|config\\.providers)(\\..*)?");

  /** Connect passes over a typo in one of these. */
  private static final List<String> ERROR_KEYS =
      List.of(
          "errors.tolerance",
          "errors.retry.timeout",
          "errors.retry.delay.max.ms",
          "errors.log.enable",
          "errors.log.include.messages",
          "errors.deadletterqueue.topic.name",
          "errors.deadletterqueue.topic.replication.factor",
          "errors.deadletterqueue.context.headers.enable");

  private final Set<String> definedKeys;
  private final Set<String> givenKeys;
  private final Map<String, ConfigValue> values = new LinkedHashMap<>();

  /** Starts with the errors that the definition's own types and validators find. */
  public Validation(ConfigDef definition, Map<String, String> properties) {
    definedKeys = new TreeSet<>(definition.names());
    definedKeys.addAll(ERROR_KEYS);
    givenKeys = new TreeSet<>(properties.keySet());
    for (ConfigValue value : definition.validate(properties)) {
      value.errorMessages().replaceAll(Secrets::redact);
      // Connect echoes each value, with what a config provider has put into it.
      String text = String.valueOf(value.value());
      if (!Secrets.redact(text).equals(text)) {
        value.value(null);
      }
      values.put(value.name(), value);
    }
  }

  /** The reply to creating a connector lists messages alone, so each is made to name its key. */
  public void error(String key, String message) {
    values
        .computeIfAbsent(key, ConfigValue::new)
        .addErrorMessage(Secrets.redact(message.startsWith(key) ? message : key + ": " + message));
  }

  public boolean hasErrors() {
    return values.values().stream().anyMatch(value -> !value.errorMessages().isEmpty());
  }

  /** Refuses unknown keys that are close to a defined one. Other unknown keys are left alone. */
  public void rejectMisspeltKeys(Predicate<String> alsoKnown) {
    for (String key : givenKeys) {
      if (!definedKeys.contains(key)
          && !CONNECT_KEYS.matcher(key).matches()
          && !alsoKnown.test(key)) {
        Nearest.within(key.length() < 8 ? 1 : 2, key.strip(), definedKeys)
            .ifPresent(
                meant -> error(key, key + " is not a setting. Did you mean '" + meant + "'?"));
      }
    }
  }

  public Config result() {
    return new Config(new ArrayList<>(values.values()));
  }
}
