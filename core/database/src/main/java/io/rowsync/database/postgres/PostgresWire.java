package io.rowsync.database.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowsync.database.Parameter;
import io.rowsync.database.ResultColumn;
import io.rowsync.database.SetupException;
import io.rowsync.database.Sql;
import io.rowsync.database.SqlType;
import io.rowsync.database.Wire;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgResultSet;
import org.postgresql.util.PGobject;

/** Values as the bytes of PostgreSQL's text format. */
final class PostgresWire implements Wire {
  private static final int ROWS_PER_FETCH = 500;

  private final PostgresTypes types = new PostgresTypes();

  @Override
  public void bind(PreparedStatement statement, List<Object> values) throws SQLException {
    statement.setFetchSize(ROWS_PER_FETCH);
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      if (value instanceof byte[] bytes) {
        statement.setBytes(i + 1, bytes);
      } else if (value instanceof Parameter parameter) {
        bind(statement, i + 1, parameter.type(), parameter.text());
      } else {
        statement.setString(
            i + 1, value instanceof BigDecimal number ? number.toPlainString() : value.toString());
      }
    }
  }

  /** Text has no type, so that the server gives it that of the column that it meets. */
  private static void bind(
      PreparedStatement statement, int index, SqlType type, @Nullable String text)
      throws SQLException {
    String typeName = PostgresTypes.nameOf(type);
    if (typeName == null) {
      statement.setString(index, text);
      return;
    }
    PGobject value = new PGobject();
    value.setType(typeName);
    value.setValue(text == null ? null : PostgresText.literal(type, text));
    statement.setObject(index, value);
  }

  @Override
  public ResultColumn describe(ResultSet result, int column) throws SQLException {
    PostgresTypes.Type type = types.of(oid(result, column), result.getStatement().getConnection());
    return ResultColumn.exact(
        result.getMetaData().getColumnLabel(column), type.type(), type.sortable());
  }

  @Override
  public byte @Nullable [] read(ResultSet result, int column, SqlType type) throws SQLException {
    // The driver decodes a bytea, and hands any other value over as it came.
    byte[] value = result.getBytes(column);
    if (value == null || type == SqlType.BINARY) {
      return value;
    }
    return type == SqlType.STRING && oid(result, column) == Oid.BPCHAR
        ? PostgresText.withoutPadding(value)
        : PostgresText.cell(type, value);
  }

  /** A field's type says that it holds a list of values, so it cannot hold a list of lists. */
  @Override
  public List<byte @Nullable []> elements(SqlType element, byte[] array, String column) {
    if (!PostgresText.hasOneDimension(array)) {
      throw new SetupException(
          "documents",
          ("The column %1$s holds an array of several dimensions. To keep them, select it in a query as"
                  + " to_jsonb(%1$s) AS %1$s.")
              .formatted(PostgresSyntax.INSTANCE.spell(Sql.quote(column))));
    }
    return PostgresText.elements(element, array);
  }

  /** Locales differ in symbols and separators, but always show every digit of the fraction. */
  @Override
  public BigDecimal amount(byte[] money) {
    String text = new String(money, UTF_8);
    BigDecimal amount =
        new BigDecimal(new BigInteger(text.replaceAll("\\D", "")), types.moneyScale());
    return text.chars().anyMatch(c -> "-(\u2212".indexOf(c) >= 0) ? amount.negate() : amount;
  }

  @Override
  public boolean streamsOnlyInTransaction() {
    return true;
  }

  private static int oid(ResultSet result, int column) throws SQLException {
    return result.unwrap(PgResultSet.class).getColumnOID(column);
  }
}
