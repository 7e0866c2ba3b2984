package io.rowsync.binlog;

import io.rowsync.database.Database;
import io.rowsync.database.Sql;
import io.rowsync.database.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A foreign key whose parent's changes alter the child's rows. */
record ForeignKey(
    List<String> columns, TableName parent, List<String> parentColumns, String actions) {
  private static final String NAME = "[`\"](?:[^`\"]|``)++[`\"]";
  private static final String NAMES = "\\((" + NAME + "(?:, ?" + NAME + ")*+)\\)";
  private static final Pattern ONE_NAME = Pattern.compile(NAME);
  private static final Pattern CLAUSE =
      Pattern.compile(
          "FOREIGN KEY "
              + NAMES
              + " REFERENCES ("
              + NAME
              + "(?:\\."
              + NAME
              + ")?) "
              + NAMES
              + "([A-Z ]*)");
  private static final Set<Integer> FORBIDDEN_OR_MISSING = Set.of(1142, 1146);

  /** Read from the table's definition, because MariaDB hides the rules from a mere reader. */
  static List<ForeignKey> cascading(Database database, TableName table) throws SQLException {
    String definition;
    try {
      definition = database.rows(Sql.of("SHOW CREATE TABLE " + table.quoted())).get(0).text(1);
    } catch (SQLException e) {
      if (FORBIDDEN_OR_MISSING.contains(e.getErrorCode())) {
        return List.of();
      }
      throw e;
    }
    return CLAUSE
        .matcher(definition)
        .results()
        .map(
            clause -> {
              List<String> parent = names(clause.group(2));
              TableName name =
                  new TableName(
                      parent.size() == 2 ? parent.get(0) : table.database(),
                      parent.get(parent.size() - 1));
              return new ForeignKey(
                  names(clause.group(1)), name, names(clause.group(3)), clause.group(4));
            })
        .filter(key -> key.actsOnDelete() || key.actsOnUpdate())
        .toList();
  }

  boolean deletesRows() {
    return actions.contains("ON DELETE CASCADE");
  }

  boolean actsOnDelete() {
    return deletesRows() || actions.contains("ON DELETE SET NULL");
  }

  boolean actsOnUpdate() {
    return actions.contains("ON UPDATE CASCADE") || actions.contains("ON UPDATE SET NULL");
  }

  private static List<String> names(String list) {
    return ONE_NAME
        .matcher(list)
        .results()
        .map(MatchResult::group)
        .map(name -> name.substring(1, name.length() - 1).replace("``", "`"))
        .toList();
  }
}
