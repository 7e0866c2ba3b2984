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

  /**
   * Whether what was planned for this column can read one that is found later. The type that the
   * server reports for an expression or a UNION varies with its plan and with the parameters.
   */
  public boolean readsLike(ResultColumn found) {
    if (!isExpression() && !found.isExpression()) {
      return type() == found.type();
    }
    boolean onlyNull =
        found.typeName.equalsIgnoreCase("null")
            || (found.precision == 0 && found.typeName.matches("(?i)(var)?(binary|char)"));
    boolean readAsText = isExpression() && family(type()) == SqlType.STRING;
    return onlyNull || readAsText || family(type()) == family(found.type());
  }

  private boolean isExpression() {
    return table.name().isEmpty() || table.database().isEmpty();
  }

  private static SqlType family(SqlType type) {
    return switch (type) {
      case TEXT, JSON, ENUM, SET -> SqlType.STRING;
      case POINT -> SqlType.GEOMETRY;
      case UNSIGNED_BIGINT, DECIMAL, FLOAT, DOUBLE, ONE_BIT, BITS, SIXTY_FOUR_BITS ->
          SqlType.INTEGER;
      default -> type;
    };
  }

  public SqlType type() {
    return SqlType.of(typeName, precision);
  }
}
