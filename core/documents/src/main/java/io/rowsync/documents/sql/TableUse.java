package io.rowsync.documents.sql;

import io.rowsync.database.Column;
import io.rowsync.database.KeyColumns;
import io.rowsync.database.Table;
import java.util.List;
import java.util.Optional;

/** One mention of a table in a definition's queries. A self join has two of one table. */
public final class TableUse {
  /** A column of one mention. */
  public record Ref(TableUse use, Column column) {}

  private final Table table;
  private final String alias;

  TableUse(Table table, String alias) {
    this.table = table;
    this.alias = alias;
  }

  public Table table() {
    return table;
  }

  /** The table's key, as its own query spells it. */
  public KeyColumns key() {
    return KeyColumns.of(alias, table.key());
  }

  public List<Ref> keyColumns() {
    return table.key().stream().map(column -> new Ref(this, column)).toList();
  }

  /** The table as an item of FROM under which {@link #key} holds. */
  public String asInFrom() {
    return table.name().quoted() + " " + alias;
  }

  Optional<Ref> column(String name) {
    return table.column(name).map(column -> new Ref(this, column));
  }
}
