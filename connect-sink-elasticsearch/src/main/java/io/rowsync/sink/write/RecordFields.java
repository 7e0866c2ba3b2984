package io.rowsync.sink.write;

import io.rowsync.record.Records;
import io.rowsync.sink.config.FieldTemplate;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** The fields of a record's value and of its key, by their dotted paths. */
record RecordFields(@Nullable Object key, @Nullable Object value) {
  String fill(FieldTemplate template) {
    return template.fill(
        path -> {
          Object field = read(value, path);
          field = field == null ? read(key, path) : field;
          if (field == null) {
            throw new DataException(
                "Neither its value nor its key has a '%s' for %s.%s"
                    .formatted(
                        path,
                        template.setting(),
                        value == null ? " A delete has only its key." : ""));
          }
          return DocumentId.text(field);
        });
  }

  static @Nullable Object read(@Nullable Object object, String path) {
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
