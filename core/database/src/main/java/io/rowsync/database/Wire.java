package io.rowsync.database;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of a dialect that sends statements through a driver and takes results from it. */
interface Wire {
  /** Binds the values, and has the result fetched in parts. */
  void bind(PreparedStatement statement, List<Object> values) throws SQLException;

  /** Columns count from 1. */
  ResultColumn describe(ResultSet result, int column) throws SQLException;

  /** A value in the form that {@link Row} holds. */
  byte @Nullable [] read(ResultSet result, int column, SqlType type) throws SQLException;

  /** Whether the driver holds a whole result in memory unless a transaction is open. */
  default boolean streamsOnlyInTransaction() {
    return false;
  }
}
