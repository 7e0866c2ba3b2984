package io.rowsync.documents.plan;

import io.rowsync.database.Database;
import io.rowsync.documents.spec.DocumentSpec;
import io.rowsync.documents.sql.Scope;
import io.rowsync.documents.sql.SelectParser;
import io.rowsync.documents.sql.TableUse.Ref;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;

/** Finds out where the id of a traced query comes from. */
public final class IdOrigin {
  private static final String ID_COLUMN = "_id";

  private IdOrigin() {}

  /** Whether the id is made of the main table's key columns, in their order, and nothing else. */
  public static boolean isMainKey(Database database, DocumentSpec spec) throws SQLException {
    Analysis analysis = new Analysis(database, new PlannedTables(database)::find);
    Select parsed = analysis.parse(spec.query());
    Scope scope =
        analysis.add(
            spec.query(),
            parsed instanceof PlainSelect plain ? plain : SelectParser.wrap(parsed),
            parameter -> Optional.empty());
    if (spec.idColumns().isEmpty() && scope.output(ID_COLUMN).isEmpty()) {
      return true;
    }
    List<Optional<Ref>> id =
        (spec.idColumns().isEmpty() ? List.of(ID_COLUMN) : spec.idColumns())
            .stream()
                .map(name -> scope.output(name).or(() -> scope.input(name)).flatMap(scope::resolve))
                .toList();
    return scope
        .firstTable()
        .filter(main -> id.equals(main.keyColumns().stream().map(Optional::of).toList()))
        .isPresent();
  }
}
