package io.rowsync.sink.inspect;

import io.rowsync.sink.write.Shape;
import java.util.Arrays;
import java.util.Objects;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * What the sink makes of one record.
 *
 * @param routing empty if there is none
 * @param json empty for a delete
 * @param shape null when the field types are unknown
 */
@SuppressWarnings("ArrayRecordComponent") // A copy per document would cost.
public record Indexed(String index, String id, String routing, byte[] json, @Nullable Shape shape) {
  static final byte[] NO_DOCUMENT = {};
  private static final Schema NO_FIELDS = SchemaBuilder.struct().build();

  public static Indexed delete(String index, String id, String routing) {
    return new Indexed(index, id, routing, NO_DOCUMENT, null);
  }

  public boolean isDelete() {
    return json.length == 0;
  }

  public Schema schema() {
    return shape == null ? NO_FIELDS : shape.schema();
  }

  public Indexed withJson(byte[] other) {
    return new Indexed(index, id, routing, other, shape);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Indexed that
        && index.equals(that.index)
        && id.equals(that.id)
        && routing.equals(that.routing)
        && Arrays.equals(json, that.json);
  }

  @Override
  public int hashCode() {
    return Objects.hash(index, id, routing, Arrays.hashCode(json));
  }
}
