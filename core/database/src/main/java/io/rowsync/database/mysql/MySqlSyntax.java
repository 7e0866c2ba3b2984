package io.rowsync.database.mysql;

import io.rowsync.database.Column;
import io.rowsync.database.Sql;
import io.rowsync.database.SqlType;
import io.rowsync.database.Syntax;
import io.rowsync.database.Table;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.List;

/** The SQL of MySQL and MariaDB. */
public final class MySqlSyntax extends Syntax {
  public static final Syntax INSTANCE = new MySqlSyntax();

  private MySqlSyntax() {}

  @Override
  public String spell(String sql) {
    return sql;
  }

  @Override
  public boolean isMySql() {
    return true;
  }

  @Override
  public int mostValues() {
    return Integer.MAX_VALUE;
  }

  @Override
  public String orderedJoin() {
    return " STRAIGHT_JOIN ";
  }

  @Override
  public boolean hidesZoneOfInstants() {
    return true;
  }

  @Override
  public String now(SqlType type) {
    return type == SqlType.TIMESTAMP
        ? "NOW(6)"
        : "CONVERT_TZ(NOW(6), '+00:00', @@global.time_zone)";
  }

  @Override
  public Object instant(Instant instant) {
    return Sql.of(
        "FROM_UNIXTIME(?)",
        BigDecimal.valueOf(instant.getEpochSecond())
            .add(BigDecimal.valueOf(instant.get(ChronoField.MICRO_OF_SECOND), 6)));
  }

  /** The server adds the key to every index by itself. */
  @Override
  public String indexToPoll(Table table, Column column) {
    return createIndex(table, List.of(column));
  }
}
