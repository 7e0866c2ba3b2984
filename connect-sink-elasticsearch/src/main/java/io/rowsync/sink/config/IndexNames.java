package io.rowsync.sink.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Names the index of a topic. */
public record IndexNames(String template) {
  public static final String TOPIC = "${topic}";

  private static final Pattern FORBIDDEN =
      Pattern.compile("[\\\\/*?\"<>|\\s,#:]|^[-_+]|^\\.{0,2}$");
  private static final int MAX_BYTES = 255;
  private static final String RULES =
      "An index name is in lower case, has 1 to 255 bytes, does not start with -, _ or +, and"
          + " holds no space or any of \\ / * ? \" < > | , # :";

  static void check(String key, @Nullable Object template) {
    String name = Objects.toString(template, "").replace(TOPIC, "t");
    if (name.contains("${") || name.contains("%{")) {
      throw new ConfigException(key, template, "The only placeholder is " + TOPIC);
    }
    if (!isValid(name)) {
      throw new ConfigException(key, template, RULES);
    }
  }

  public boolean dependsOnTopic() {
    return template.contains(TOPIC);
  }

  public String of(String topic) {
    String name = template.replace(TOPIC, topic.toLowerCase(Locale.ROOT)).replaceFirst("^[-_]", "");
    if (!isValid(name)) {
      throw new ConnectException(
          "Topic '%s' gives the index name '%s'. %s".formatted(topic, name, RULES));
    }
    return name;
  }

  public static boolean isValid(String name) {
    return !FORBIDDEN.matcher(name).find()
        && name.equals(name.toLowerCase(Locale.ROOT))
        && name.getBytes(UTF_8).length <= MAX_BYTES;
  }
}
