package io.rowsync.record;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.kafka.connect.errors.DataException;

/** Writes a stored geometry, a reference system's id and then WKB, as GeoJSON. */
public final class GeoJsonWriter {
  private static final List<String> NAMES =
      List.of(
          "Point",
          "LineString",
          "Polygon",
          "MultiPoint",
          "MultiLineString",
          "MultiPolygon",
          "GeometryCollection");
  private static final JsonFactory JSON = new JsonFactory();
  private static final int POINT = 1;
  private static final int LINE = 2;
  private static final int POLYGON = 3;
  private static final int COLLECTION = 7;

  private final ByteBuffer wkb;
  private final JsonGenerator json;

  private GeoJsonWriter(ByteBuffer wkb, JsonGenerator json) {
    this.wkb = wkb;
    this.json = json;
  }

  /** Longitude is stored first in every reference system, which is GeoJSON's order too. */
  public static void write(byte[] stored, JsonGenerator json) throws IOException {
    if (stored.length <= Integer.BYTES) {
      // What a NOT NULL column holds when it was added to rows that already existed.
      json.writeNull();
    } else {
      new GeoJsonWriter(ByteBuffer.wrap(stored).position(Integer.BYTES), json).geometry();
    }
  }

  /** Plain WKB as text. */
  static String text(ByteBuffer wkb) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      new GeoJsonWriter(wkb, json).geometry();
    } catch (IOException | IndexOutOfBoundsException | BufferUnderflowException e) {
      throw new DataException("A geometry is not two-dimensional WKB.", e);
    }
    return text.toString();
  }

  private void geometry() throws IOException {
    int type = header();
    json.writeStartObject();
    json.writeStringField("type", NAMES.get(type - 1));
    json.writeFieldName(type == COLLECTION ? "geometries" : "coordinates");
    body(type);
    json.writeEndObject();
  }

  private void body(int type) throws IOException {
    json.writeStartArray();
    if (type == POINT) {
      json.writeNumber(wkb.getDouble());
      json.writeNumber(wkb.getDouble());
    } else {
      for (int parts = wkb.getInt(); parts > 0; parts--) {
        switch (type) {
          case LINE -> body(POINT);
          case POLYGON -> body(LINE);
          case COLLECTION -> geometry();
          default -> body(header());
        }
      }
    }
    json.writeEndArray();
  }

  private int header() {
    wkb.order(wkb.get() == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    return wkb.getInt();
  }
}
