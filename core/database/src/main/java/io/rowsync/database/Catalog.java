package io.rowsync.database;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.rowsync.database.Dictionary.Index;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Reads what tables exist and how they are defined, with only the SELECT privilege. What MySQL
 * calls a database is a schema elsewhere.
 */
public final class Catalog {
  private final Dictionary dictionary;

  public Catalog(Database database) {
    this.dictionary = database.dictionary();
  }

  /** The database named in the URL, or the session's schema; empty if there is none. */
  public String defaultDatabase() throws SQLException {
    return dictionary.defaultDatabase();
  }

  /** Where a query finds a table that it names without a database; empty if nowhere. */
  public String databaseOf(String table) throws SQLException {
    return dictionary.databaseOf(table);
  }

  /** Every table that the user can see outside the server's own databases; no views. */
  public List<TableName> tables() throws SQLException {
    return dictionary.tables().stream().sorted(Comparator.comparing(TableName::toString)).toList();
  }

  /** Describes a table or view; fails as a SELECT would if it is missing or forbidden. */
  public Table table(TableName name) throws SQLException {
    Map<String, Column> columns = new LinkedHashMap<>();
    dictionary.columns(name).forEach(column -> columns.put(column.name(), column));
    List<Index> indexes = dictionary.indexes(name);
    for (Index index : indexes) {
      columns.computeIfPresent(
          index.columns().get(0), (first, column) -> column.with(Column.Trait.INDEXED, true));
    }
    List<Column> key =
        indexes.stream()
            .filter(index -> index.identifies() && columns.keySet().containsAll(index.columns()))
            .limit(1)
            .flatMap(index -> index.columns().stream())
            .map(column -> requireNonNull(columns.get(column)))
            .toList();
    return new Table(name, List.copyOf(columns.values()), key);
  }

  /**
   * For each table or view, a text that changes with its columns, keys and indexes. It is empty for
   * one that is missing. Many tables cost few queries, and none waits for a lock on their rows.
   */
  public Map<TableName, String> fingerprints(Set<TableName> tables) throws SQLException {
    Map<TableName, String> fingerprints = new HashMap<>();
    var byDatabase =
        tables.stream()
            .collect(groupingBy(TableName::database, mapping(TableName::name, toList())));
    for (Map.Entry<String, List<String>> some : byDatabase.entrySet()) {
      Map<String, String> found = dictionary.fingerprints(some.getKey(), some.getValue());
      for (String name : some.getValue()) {
        // Under lower_case_table_names, a query may spell a name otherwise than the catalogue.
        String folded = found.getOrDefault(name.toLowerCase(Locale.ROOT), "");
        fingerprints.put(new TableName(some.getKey(), name), found.getOrDefault(name, folded));
      }
    }
    return fingerprints;
  }

  /**
   * The keys by which these tables point at others. A table that is missing or forbidden has none,
   * and neither has any in a database without a dialect of its own.
   */
  public List<ForeignKey> foreignKeys(List<TableName> children) throws SQLException {
    return dictionary.foreignKeys(children);
  }

  /** The statistics' figure, which can be far off. */
  public long estimatedRows(TableName name) throws SQLException {
    return dictionary.estimatedRows(name);
  }

  /** Whether the server is a replica, and how far behind. A missing privilege is no error. */
  public Replication replication() throws SQLException {
    return dictionary.replication();
  }

  /** Leaves out the tables for which the server keeps no such time. */
  public Map<TableName, LastWrite> lastWrites(Set<TableName> tables) throws SQLException {
    return dictionary.lastWrites(tables);
  }
}
