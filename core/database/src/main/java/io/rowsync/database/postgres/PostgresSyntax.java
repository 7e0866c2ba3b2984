package io.rowsync.database.postgres;

import io.rowsync.database.KeyColumns;
import io.rowsync.database.Sql;
import io.rowsync.database.SqlType;
import io.rowsync.database.Syntax;
import java.util.List;
import java.util.Optional;

/** The SQL of PostgreSQL. */
public final class PostgresSyntax extends Syntax {
  public static final Syntax INSTANCE = new PostgresSyntax();

  private PostgresSyntax() {}

  @Override
  public int mostValues() {
    return MOST_VALUES_ANYWHERE;
  }

  @Override
  public String asText(String expression, SqlType type) {
    return type == SqlType.BINARY ? expression : expression + "::text";
  }

  @Override
  public Optional<String> rowHash(int salt, KeyColumns columns) {
    return Optional.of("pg_catalog.hashtext(ROW(" + salt + ", " + columns.list() + ")::text)");
  }

  /**
   * An index scan up to a row ends only with that row's first value, unless that is an equality.
   */
  @Override
  protected Sql between(List<String> columns, List<Object> after, List<Object> through) {
    int size = columns.size();
    return size > 1 && after.get(0).equals(through.get(0))
        ? Sql.of(columns.get(0) + "=?", after.get(0))
            .and(
                between(columns.subList(1, size), after.subList(1, size), through.subList(1, size)))
        : super.between(columns, after, through);
  }

  /** The server uses an index only for {@code (a,b) > (?,?)}, and not for that written out. */
  @Override
  protected Sql compareRows(List<String> columns, String operator, List<Object> values) {
    return Sql.of("(" + String.join(", ", columns) + ")" + operator)
        .plus(Sql.list(values).parenthesised());
  }
}
