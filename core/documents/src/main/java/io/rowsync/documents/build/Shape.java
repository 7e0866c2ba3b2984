package io.rowsync.documents.build;

import com.fasterxml.jackson.core.io.SerializedString;
import io.rowsync.database.ResultColumn;
import io.rowsync.database.Row;
import io.rowsync.database.SqlType;
import io.rowsync.database.Values;
import io.rowsync.documents.spec.NestedAs;
import io.rowsync.record.FieldType;
import io.rowsync.record.ShapedJson;
import java.util.List;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * How the rows of one query become JSON objects.
 *
 * @param columns what the query returned when it was planned
 * @param computed whether the server may compute values, which it can cut short
 */
public record Shape(
    List<ResultColumn> columns, boolean computed, List<Field> fields, List<Nested> nested) {

  /** A cell of a row, and how to read it. */
  public record Cell(int index, SqlType type) {
    @Nullable String text(Row row) {
      byte[] value = row.bytes(index);
      return value == null ? null : Values.text(type, value);
    }
  }

  /**
   * A field that shows a cell.
   *
   * @param separator splits the text into an array, unless empty
   */
  public record Field(SerializedString name, Cell cell, String separator, Schema schema) {
    public static Field of(String name, Cell cell, Schema schema) {
      return new Field(new SerializedString(name), cell, "", schema);
    }

    public static Field split(String name, Cell cell, String separator) {
      return new Field(
          new SerializedString(name), cell, separator, arrayOf(FieldType.STRING.schema()));
    }
  }

  /**
   * A field that shows the rows of another query.
   *
   * @param parameters the parent's cells that the query is given
   */
  public record Nested(
      String name,
      boolean single,
      NestedAs as,
      List<Cell> parameters,
      ChildQuery query,
      Shape shape) {
    Schema schema() {
      if (as == NestedAs.FIELDS) {
        return ShapedJson.FIELDS;
      }
      Schema row =
          as == NestedAs.VALUES
              ? shape.fields().get(0).schema()
              : shape.schema().optional().build();
      return single ? row : arrayOf(row);
    }
  }

  public SchemaBuilder schema() {
    SchemaBuilder struct = SchemaBuilder.struct();
    fields.forEach(field -> struct.field(field.name().getValue(), field.schema()));
    nested.forEach(child -> struct.field(child.name(), child.schema()));
    return struct;
  }

  private static Schema arrayOf(Schema element) {
    return SchemaBuilder.array(element).optional().build();
  }
}
