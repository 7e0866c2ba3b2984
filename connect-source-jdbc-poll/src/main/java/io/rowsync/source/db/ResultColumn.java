package io.rowsync.source.db;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * A column of a result, as the driver describes it.
 *
 * @param table the table that the value comes from; its name is empty for an expression
 */
public record ResultColumn(String label, String typeName, int precision, TableName table) {

  static List<ResultColumn> of(ResultSetMetaData metadata) throws SQLException {
    List<ResultColumn> columns = new ArrayList<>();
    for (int i = 1; i <= metadata.getColumnCount(); i++) {
      columns.add(
          new ResultColumn(
              metadata.getColumnLabel(i),
              metadata.getColumnTypeName(i),
              metadata.getPrecision(i),
              new TableName(metadata.getCatalogName(i), metadata.getTableName(i))));
    }
    return columns;
  }

  /** The server reports an expression's kind of text or number by the plan that it chose. */
  public boolean readsLike(ResultColumn other) {
    boolean computed = isExpression() || other.isExpression();
    return computed ? family(type()) == family(other.type()) : type() == other.type();
  }

  public boolean isExpression() {
    return table.name().isEmpty() || table.database().isEmpty();
  }

  private static SqlType family(SqlType type) {
    return switch (type) {
      case TEXT, JSON -> SqlType.STRING;
      case POINT -> SqlType.GEOMETRY;
      case UNSIGNED_BIGINT, DECIMAL -> SqlType.INTEGER;
      default -> type;
    };
  }

  public SqlType type() {
    return SqlType.of(typeName, precision);
  }
}
