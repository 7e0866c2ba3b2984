package io.rowsync.transforms;

import io.rowsync.plugin.Nearest;
import io.rowsync.record.Hints;
import io.rowsync.record.Memo;
import io.rowsync.record.Records;
import io.rowsync.record.TypesHeader;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies a rule to records' values: structs, maps with a types header, and maps without.
 * Tombstones pass through, and the types header is kept true.
 */
final class ValueRewriter {
  private static final Logger LOG = LoggerFactory.getLogger(ValueRewriter.class);

  private final FieldRule rule;
  private final Memo<Schema, Optional<Rewrite>> structs = new Memo<>(schema -> plan(schema, false));
  private final Memo<Schema, Optional<Rewrite>> hinted = new Memo<>(schema -> plan(schema, true));
  private final Memo<String, Hints> hints = new Memo<>(Hints::new);
  private final NewValues newValues = new NewValues();
  private final Optional<Rewrite> untyped;

  ValueRewriter(FieldRule rule) {
    this.rule = rule;
    untyped = plan(null, true);
  }

  <R extends ConnectRecord<R>> R apply(R record) {
    Object value = record.value();
    if (value == null) {
      return record;
    }
    String types = Records.header(record, TypesHeader.NAME);
    Rewrite rewrite = rewriteFor(value, types).orElse(null);
    if (rewrite == null) {
      return record;
    }
    return newValues.put(record, rewrite.apply(value), rewrite.schema());
  }

  static DataException neitherStructNorMap(Object value) {
    return new DataException(
        "The transform needs a struct or a map, but the value is a %s. Check value.converter."
            .formatted(value.getClass().getSimpleName()));
  }

  private Optional<Rewrite> rewriteFor(Object value, @Nullable String types) {
    if (value instanceof Struct struct) {
      return structs.get(struct.schema());
    }
    if (!(value instanceof Map<?, ?> map)) {
      throw neitherStructNorMap(value);
    }
    if (types != null) {
      return hinted.get(hints.get(types).fitting(map));
    }
    if (untyped.isEmpty()) {
      throw new DataException(
          "The record has no field types. Name the fields in the transform's 'fields'.");
    }
    return untyped;
  }

  private Optional<Rewrite> plan(@Nullable Schema schema, boolean schemaless) {
    RewritePlanner planner = new RewritePlanner(rule, schemaless);
    Optional<Rewrite> rewrite = planner.plan(schema);
    if (schema != null && !schemaless) {
      List<String> names = schema.fields().stream().map(Field::name).toList();
      // Not an error: one transform often serves several tables.
      for (String path : planner.absentPaths()) {
        LOG.warn(
            "Records with the fields {} have no '{}' to transform.{}",
            names,
            path,
            Nearest.hint(path, names));
      }
    }
    return rewrite;
  }
}
