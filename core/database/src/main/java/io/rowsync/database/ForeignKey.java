package io.rowsync.database;

import java.util.List;

/** Columns of a child table that point at a row of a parent table. */
public record ForeignKey(
    TableName child,
    List<String> columns,
    TableName parent,
    List<String> parentColumns,
    Action onDelete,
    Action onUpdate) {

  /** What a change of the parent's row does to the rows that point at it. */
  public enum Action {
    /** RESTRICT or NO ACTION. */
    NONE,
    CASCADE,
    /** SET NULL or SET DEFAULT. */
    RESET
  }
}
