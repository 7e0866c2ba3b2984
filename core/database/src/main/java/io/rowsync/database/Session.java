package io.rowsync.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;

/** The part of a dialect that opens connections and keeps their reads whole. */
public interface Session {
  Connection connect(ConnectionSettings settings) throws SQLException;

  /** Makes a new connection read-only, and sets its timeouts and formats. */
  void prepare(Connection connection, ConnectionSettings settings) throws SQLException;

  /** Whether {@link #prepare} does that by JDBC's flag, which may move a driver to another host. */
  default boolean usesReadOnlyFlag() {
    return false;
  }

  /** Moves to the zone that other clients get, or back to UTC, where that changes values' text. */
  default void useServerZone(Connection connection, boolean serverZone) throws SQLException {}

  /** Runs queries against one snapshot, in a transaction that has just begun. */
  default <T> T inSnapshot(Database database, Database.Work<T> work) throws SQLException {
    return work.run();
  }

  /** See {@link Database#requireLastResultWhole}. */
  default boolean requireLastResultWhole(Database database) throws SQLException {
    return true;
  }

  default boolean isMariaDb(Connection connection) throws SQLException {
    return false;
  }

  /** See {@link Database#modes}. */
  default Set<String> modes(Database database) throws SQLException {
    return Set.of();
  }

  /** The error to report for a query that failed with this one. */
  default SQLException explain(SQLException error, Sql query) {
    return error;
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
