package io.rowsync.database.standard;

import io.rowsync.database.Column;
import io.rowsync.database.Column.Trait;
import io.rowsync.database.Database;
import io.rowsync.database.Dictionary;
import io.rowsync.database.SqlErrors;
import io.rowsync.database.SqlType;
import io.rowsync.database.TableName;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The tables of any other database, as its driver describes them. */
record StandardDictionary(Database database) implements Dictionary {
  private static final String[] TABLE_TYPES = {"TABLE", "BASE TABLE"};

  @Override
  public String defaultDatabase() throws SQLException {
    return database.use(connection -> Objects.requireNonNullElse(connection.getSchema(), ""));
  }

  @Override
  public List<TableName> tables() throws SQLException {
    return database.use(
        connection -> {
          List<TableName> tables = new ArrayList<>();
          try (ResultSet rows =
              connection.getMetaData().getTables(connection.getCatalog(), null, "%", TABLE_TYPES)) {
            while (rows.next()) {
              String schema = Objects.requireNonNullElse(rows.getString("TABLE_SCHEM"), "");
              if (!schema.equalsIgnoreCase("information_schema")) {
                tables.add(new TableName(schema, rows.getString("TABLE_NAME")));
              }
            }
          }
          return tables;
        });
  }

  @Override
  public List<Column> columns(TableName table) throws SQLException {
    String probe = StandardSyntax.INSTANCE.spell("SELECT * FROM " + table.quoted() + " WHERE 1=0");
    return database.use(
        connection -> {
          try (Statement statement = connection.createStatement();
              ResultSet result = statement.executeQuery(probe)) {
            return columns(result.getMetaData());
          }
        });
  }

  /** Only the primary key identifies rows: databases differ on NULLs in other unique keys. */
  @Override
  public List<Index> indexes(TableName table) throws SQLException {
    return database.use(
        connection -> {
          DatabaseMetaData metadata = connection.getMetaData();
          String catalog = connection.getCatalog();
          List<Index> indexes = new ArrayList<>();
          Map<Integer, String> key = new TreeMap<>();
          try (ResultSet parts = metadata.getPrimaryKeys(catalog, table.database(), table.name())) {
            while (parts.next()) {
              key.put(parts.getInt("KEY_SEQ"), parts.getString("COLUMN_NAME"));
            }
          }
          if (!key.isEmpty()) {
            indexes.add(new Index(List.copyOf(key.values()), true));
          }
          try (ResultSet parts =
              metadata.getIndexInfo(catalog, table.database(), table.name(), false, true)) {
            while (parts.next()) {
              if (parts.getInt("ORDINAL_POSITION") == 1) {
                indexes.add(
                    new Index(
                        List.of(Objects.requireNonNullElse(parts.getString("COLUMN_NAME"), "")),
                        false));
              }
            }
          }
          return indexes;
        });
  }

  @Override
  public long estimatedRows(TableName table) {
    return 0;
  }

  @Override
  public Map<String, String> fingerprints(String schema, List<String> tables) throws SQLException {
    Map<String, String> found = new HashMap<>();
    for (String name : tables) {
      TableName table = new TableName(schema, name);
      try {
        found.put(name, columns(table) + " " + indexes(table));
      } catch (SQLException e) {
        // One table that is missing or forbidden must not hide the changes of the others.
        if (SqlErrors.isTransient(e)) {
          throw e;
        }
      }
    }
    return found;
  }

  private static List<Column> columns(ResultSetMetaData metadata) throws SQLException {
    List<Column> columns = new ArrayList<>();
    for (int i = 1; i <= metadata.getColumnCount(); i++) {
      SqlType type = StandardWire.type(metadata, i);
      columns.add(
          Column.of(metadata.getColumnLabel(i), type)
              .with(Trait.AUTO_INCREMENT, metadata.isAutoIncrement(i))
              .with(Trait.MICROSECONDS, type.isClock() && metadata.getScale(i) >= 6)
              .stampedIfSoNamed());
    }
    return columns;
  }
}
