package io.rowsync.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Function;

/**
 * What differs between databases, in four parts. It may remember things about one server, so each
 * URL gets its own.
 */
final class Dialect {
  final Syntax syntax;
  final Session session;
  final Wire wire;
  final Function<Database, Dictionary> dictionary;
  private final ConnectionSettings settings;

  private Dialect(
      ConnectionSettings settings,
      Syntax syntax,
      Session session,
      Wire wire,
      Function<Database, Dictionary> dictionary) {
    this.settings = settings;
    this.syntax = syntax;
    this.session = session;
    this.wire = wire;
    this.dictionary = dictionary;
  }

  /** The dialect that the URL names. Nothing is connected to yet. */
  static Dialect of(ConnectionSettings settings) {
    return switch (settings.scheme()) {
      case "mysql" -> mySql(settings, MySqlDriver.MYSQL);
      case "mariadb" -> mySql(settings, MySqlDriver.MARIADB);
      case "postgresql" ->
          new Dialect(
              settings,
              Syntax.POSTGRESQL,
              new PostgresSession(),
              new PostgresWire(),
              PostgresDictionary::new);
      default ->
          new Dialect(
              settings,
              Syntax.STANDARD,
              new StandardSession(),
              new StandardWire(settings.timeout()),
              StandardDictionary::new);
    };
  }

  private static Dialect mySql(ConnectionSettings settings, MySqlDriver driver) {
    return new Dialect(
        settings,
        Syntax.MYSQL,
        new MySqlSession(driver),
        new MySqlWire(driver),
        MySqlDictionary::new);
  }

  /** A connection that only reads, and that no server default can make lose data. */
  Connection open(boolean inServerZone) throws SQLException {
    Connection connection = session.connect(settings);
    try {
      connection.setAutoCommit(true);
      session.prepare(connection, settings);
      if (inServerZone) {
        session.useServerZone(connection, true);
      }
      return connection;
    } catch (SQLException e) {
      try (connection) {
        throw e;
      }
    }
  }
}
