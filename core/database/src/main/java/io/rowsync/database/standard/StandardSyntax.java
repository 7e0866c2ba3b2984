package io.rowsync.database.standard;

import io.rowsync.database.Sql;
import io.rowsync.database.Syntax;
import java.util.List;
import java.util.Optional;

/** The SQL that any database can be expected to take. */
final class StandardSyntax extends Syntax {
  static final Syntax INSTANCE = new StandardSyntax();

  private StandardSyntax() {}

  @Override
  public boolean takesQueries() {
    return false;
  }

  @Override
  public int mostValues() {
    return 1000;
  }

  @Override
  public String limit(int skipped, int taken) {
    return " OFFSET " + skipped + " ROWS FETCH FIRST " + taken + " ROWS ONLY";
  }

  @Override
  public Optional<String> hoursAfter(String time, int hours) {
    return Optional.empty();
  }

  /** Any server can start an index scan from a bound on the first column. */
  @Override
  protected Sql compareRows(List<String> columns, String operator, List<Object> values) {
    return Sql.of(columns.get(0) + operator.charAt(0) + "=?", values.get(0))
        .and(super.compareRows(columns, operator, values));
  }
}
