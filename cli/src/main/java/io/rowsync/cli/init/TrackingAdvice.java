package io.rowsync.cli.init;

import io.rowsync.database.Column;
import io.rowsync.database.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Proposes the tracking column of a table that the server does not stamp. */
final class TrackingAdvice {
  private static final Pattern CHANGED =
      Pattern.compile(
          "(.*_)?(updated?|modified|modify|changed|edited|mtime)(_(at|on|time|date|ts|gmt|utc))*");

  /** It tells of one column, not of the row. */
  private static final Pattern OF_A_PART = Pattern.compile(".*(password|email|status)_.*");

  private TrackingAdvice() {}

  /** Empty where the source's own choice is as good. */
  static List<Column> of(Table table, Samples samples) throws SQLException {
    Optional<Column> changed =
        table.columns().stream()
            .filter(column -> column.type().isClock())
            .filter(
                column ->
                    CHANGED.matcher(Names.snake(column.name())).matches()
                        && !OF_A_PART.matcher(Names.snake(column.name())).matches())
            .min(
                Comparator.comparing((Column column) -> !column.is(Column.Trait.INDEXED))
                    .thenComparing(column -> column.name().length()));
    if (changed.isEmpty()
        || table.columns().stream().anyMatch(column -> column.is(Column.Trait.STAMPED_ON_UPDATE))) {
      return List.of();
    }
    List<Column> columns = new ArrayList<>(List.of(changed.get()));
    if (samples.hasGaps(table, changed.get())) {
      // A new row may have no such time yet.
      table.columns().stream()
          .filter(column -> column.is(Column.Trait.AUTO_INCREMENT))
          .forEach(columns::add);
    }
    return columns;
  }
}
