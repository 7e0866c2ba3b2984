package io.rowsync.database.mysql;

import io.rowsync.database.Parameter;
import io.rowsync.database.ResultColumn;
import io.rowsync.database.ResultColumn.Typing;
import io.rowsync.database.SqlType;
import io.rowsync.database.Wire;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Values as the bytes of MySQL's text protocol. */
record MySqlWire(MySqlDriver driver) implements Wire {
  @Override
  public void bind(PreparedStatement statement, List<Object> values) throws SQLException {
    statement.setFetchSize(driver.streamingFetchSize);
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      statement.setObject(
          i + 1, value instanceof Parameter parameter ? parameter.forDriver() : value);
    }
  }

  @Override
  public ResultColumn describe(ResultSet result, int column) throws SQLException {
    ResultSetMetaData metadata = result.getMetaData();
    String typeName = metadata.getColumnTypeName(column);
    int precision = metadata.getPrecision(column);
    Typing typing = Typing.COLUMN;
    if (metadata.getTableName(column).isEmpty() || metadata.getCatalogName(column).isEmpty()) {
      boolean onlyNull =
          typeName.equalsIgnoreCase("null")
              || (precision == 0 && typeName.matches("(?i)(var)?(binary|char)"));
      typing = onlyNull ? Typing.ONLY_NULL : Typing.EXPRESSION;
    }
    return new ResultColumn(
        metadata.getColumnLabel(column),
        MySqlTypes.of(typeName, precision),
        typing,
        true,
        typeName.equalsIgnoreCase("tinyint") && metadata.getColumnDisplaySize(column) == 1);
  }

  @Override
  public byte @Nullable [] read(ResultSet result, int column, SqlType type) throws SQLException {
    return driver.read(result, column);
  }
}
