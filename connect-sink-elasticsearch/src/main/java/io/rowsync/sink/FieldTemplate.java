package io.rowsync.sink;

import io.rowsync.record.Records;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Text in which {@code %{field}} stands for a field of a record's value, or else of its key. */
record FieldTemplate(String setting, String text) {
  private static final Pattern FIELD = Pattern.compile("%\\{([^{}]+)}");

  static void check(String setting, @Nullable Object text) {
    if (text instanceof String given
        && !given.isEmpty()
        && (!FIELD.matcher(given).find()
            || FIELD.matcher(given).replaceAll("").matches(".*[%$]\\{.*"))) {
      throw new ConfigException(setting, text, "Name each field as %{field}");
    }
  }

  String fill(@Nullable Object key, @Nullable Object value) {
    return FIELD
        .matcher(text)
        .replaceAll(
            found -> {
              String path = found.group(1);
              Object field = read(value, path);
              field = field == null ? read(key, path) : field;
              if (field == null) {
                throw new DataException(
                    "Neither its value nor its key has a '%s' for %s.%s"
                        .formatted(
                            path, setting, value == null ? " A delete has only its key." : ""));
              }
              return Matcher.quoteReplacement(DocumentId.text(field));
            });
  }

  private static @Nullable Object read(@Nullable Object object, String path) {
    if (!Records.has(object, path)) {
      int dot = path.indexOf('.');
      return dot < 0
          ? null
          : read(Records.field(object, path.substring(0, dot)), path.substring(dot + 1));
    }
    Object field = Records.field(object, path);
    return object instanceof Struct struct
        ? DocumentId.plain(struct.schema().field(path).schema(), field)
        : field;
  }
}
