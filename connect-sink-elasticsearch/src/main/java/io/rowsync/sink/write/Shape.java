package io.rowsync.sink.write;

import io.rowsync.record.FieldType;
import io.rowsync.record.IndexSpec;
import io.rowsync.record.TypesHeader;
import org.apache.kafka.connect.data.Schema;

/** What the sink works out once for all records of one schema. Compared by identity. */
public final class Shape {
  private final Schema schema;
  private final IndexSpec indexSpec;
  private final boolean overwritesAllItsFields;

  private Shape(Schema schema, boolean everyRecordHasEveryField) {
    // The round trip leaves only the types that a document can have.
    this.schema = TypesHeader.decode(TypesHeader.encode(schema));
    indexSpec = IndexSpec.of(schema);
    overwritesAllItsFields =
        everyRecordHasEveryField
            && this.schema.fields().stream().noneMatch(field -> mayBeObject(field.schema()));
  }

  static Shape ofStruct(Schema schema) {
    return new Shape(schema, true);
  }

  public static Shape ofHints(Schema hints) {
    return new Shape(hints, false);
  }

  public Schema schema() {
    return schema;
  }

  public IndexSpec indexSpec() {
    return indexSpec;
  }

  /** An upsert replaces scalars and arrays, but merges objects. */
  boolean overwritesAllItsFields() {
    return overwritesAllItsFields;
  }

  private static boolean mayBeObject(Schema field) {
    FieldType type = FieldType.of(field);
    return type == null
        ? field.type() != Schema.Type.ARRAY
        : type == FieldType.JSON || type == FieldType.GEO_POINT || type == FieldType.GEO_SHAPE;
  }
}
