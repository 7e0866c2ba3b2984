package io.rowsync.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of a dialect that sends statements through a driver and takes results from it. */
public interface Wire {
  /** Binds the values, and has the result fetched in parts. */
  void bind(PreparedStatement statement, List<Object> values) throws SQLException;

  /** Columns count from 1. */
  ResultColumn describe(ResultSet result, int column) throws SQLException;

  /** A value in the form that {@link Row} holds. */
  byte @Nullable [] read(ResultSet result, int column, SqlType type) throws SQLException;

  /** The values in an array's cell, which only a wire that reads arrays is asked for. */
  default List<byte @Nullable []> elements(SqlType element, byte[] array, String column) {
    throw new IllegalArgumentException(column + " is no array");
  }

  /** Whether the driver holds a whole result in memory unless a transaction is open. */
  default boolean streamsOnlyInTransaction() {
    return false;
  }

  /** The number in a value of {@link SqlType#MONEY}. */
  default BigDecimal amount(byte[] money) {
    return new BigDecimal(new String(money, UTF_8));
  }
}
