package io.rowsync.database.mysql;

import java.sql.SQLDataException;
import java.util.Calendar;
import org.mariadb.jdbc.client.ColumnDecoder;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.ReadableByteBuf;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.client.util.MutableInt;
import org.mariadb.jdbc.plugin.Codec;

/**
 * Lets MariaDB's driver hand over a value's bytes. Its own {@code getString} takes a DATETIME
 * through the JVM's time zone, which moves times that fall in a daylight-saving gap.
 */
public final class RawValueCodec implements Codec<RawValueCodec.RawValue> {
  /** The class to ask {@code getObject} for. */
  public static final class RawValue {
    final byte[] bytes;

    private RawValue(byte[] bytes) {
      this.bytes = bytes;
    }
  }

  @Override
  public String className() {
    return RawValue.class.getName();
  }

  @Override
  public boolean canDecode(ColumnDecoder column, Class<?> type) {
    return type == RawValue.class;
  }

  @Override
  public RawValue decodeText(
      ReadableByteBuf buffer,
      MutableInt length,
      ColumnDecoder column,
      Calendar zone,
      Context context) {
    byte[] bytes = new byte[length.get()];
    buffer.readBytes(bytes);
    return new RawValue(bytes);
  }

  @Override
  public RawValue decodeBinary(
      ReadableByteBuf buffer,
      MutableInt length,
      ColumnDecoder column,
      Calendar zone,
      Context context)
      throws SQLDataException {
    throw new SQLDataException("Rowsync reads the text protocol only");
  }

  @Override
  public boolean canEncode(Object value) {
    return false;
  }

  @Override
  public void encodeText(
      Writer writer, Context context, RawValue value, Calendar zone, Long length) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void encodeBinary(
      Writer writer, Context context, RawValue value, Calendar zone, Long length) {
    throw new UnsupportedOperationException();
  }

  @Override
  public int getApproximateTextProtocolLength(RawValue value, Long length) {
    throw new UnsupportedOperationException();
  }

  @Override
  public int getBinaryEncodeType() {
    throw new UnsupportedOperationException();
  }
}
