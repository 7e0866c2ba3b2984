package io.rowsync.cli.init;

import io.rowsync.database.Database;
import io.rowsync.database.Row;
import io.rowsync.database.Sql;
import io.rowsync.database.Syntax;
import io.rowsync.database.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Columns of a child table that point at a row of a parent table. */
record ForeignKey(
    TableName child, List<String> columns, TableName parent, List<String> parentColumns) {
  /** The drivers' own look-up joins views that MariaDB hides from a user who may only read. */
  private static final String MYSQL =
      """
      SELECT constraint_name, table_schema, table_name, column_name,
        referenced_table_schema, referenced_table_name, referenced_column_name
      FROM information_schema.key_column_usage WHERE referenced_table_name IS NOT NULL
      ORDER BY table_schema, table_name, constraint_name, ordinal_position
      """;

  /**
   * PostgreSQL's information_schema shows a constraint only to a user who may do more than read.
   */
  private static final String POSTGRESQL =
      """
      SELECT conname, cs.nspname, c.relname, ca.attname, ps.nspname, p.relname, pa.attname
      FROM pg_constraint CROSS JOIN unnest(conkey, confkey) WITH ORDINALITY part (child, parent, place)
      JOIN pg_class c ON c.oid = conrelid JOIN pg_namespace cs ON cs.oid = c.relnamespace
      JOIN pg_class p ON p.oid = confrelid JOIN pg_namespace ps ON ps.oid = p.relnamespace
      JOIN pg_attribute ca ON ca.attrelid = c.oid AND ca.attnum = part.child
      JOIN pg_attribute pa ON pa.attrelid = p.oid AND pa.attnum = part.parent
      WHERE contype = 'f' AND has_table_privilege(c.oid, 'SELECT') AND has_table_privilege(p.oid, 'SELECT')
      ORDER BY cs.nspname, c.relname, conname, place
      """;

  /** The keys between tables that the user can see. */
  static List<ForeignKey> all(Database database, List<TableName> visible) throws SQLException {
    Map<List<String>, List<Row>> byConstraint = new LinkedHashMap<>();
    for (Row row : database.rows(Sql.of(database.syntax() == Syntax.MYSQL ? MYSQL : POSTGRESQL))) {
      byConstraint
          .computeIfAbsent(List.of(row.text(0), row.text(1), row.text(2)), key -> new ArrayList<>())
          .add(row);
    }
    Set<TableName> tables = new HashSet<>(visible);
    return byConstraint.values().stream()
        .map(
            parts ->
                new ForeignKey(
                    table(parts.get(0), 1),
                    texts(parts, 3),
                    table(parts.get(0), 4),
                    texts(parts, 6)))
        .filter(key -> tables.contains(key.child) && tables.contains(key.parent))
        .distinct()
        .toList();
  }

  /**
   * What the parent is to the child: {@code original_language} for {@code original_language_id}.
   */
  String role() {
    String role = columns.get(0).replaceFirst("(?<=.)(_[iI][dD]|I[dD])$", "");
    return columns.size() == 1 && !role.equals(columns.get(0)) ? role : parent.name();
  }

  private static TableName table(Row row, int cell) {
    return new TableName(row.text(cell), row.text(cell + 1));
  }

  private static List<String> texts(List<Row> rows, int cell) {
    return rows.stream().map(row -> row.text(cell)).toList();
  }
}
