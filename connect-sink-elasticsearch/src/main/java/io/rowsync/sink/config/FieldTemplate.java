package io.rowsync.sink.config;

import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Text in which {@code %{field}} stands for a field of a record's value, or else of its key. */
public record FieldTemplate(String setting, String text) {
  private static final Pattern FIELD = Pattern.compile("%\\{([^{}]+)}");

  static void check(String setting, @Nullable Object text) {
    if (text instanceof String given
        && !given.isEmpty()
        && (!FIELD.matcher(given).find()
            || FIELD.matcher(given).replaceAll("").matches(".*[%$]\\{.*"))) {
      throw new ConfigException(setting, text, "Name each field as %{field}");
    }
  }

  public String fill(UnaryOperator<String> textOfField) {
    return FIELD
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(textOfField.apply(found.group(1))));
  }
}
