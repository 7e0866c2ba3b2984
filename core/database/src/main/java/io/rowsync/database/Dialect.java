package io.rowsync.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Function;

/**
 * What differs between databases, in four parts. It may remember things about one server, so each
 * URL gets its own. The threads of a pool share it, so each part must be thread-safe.
 */
public final class Dialect {
  /** The entry to a dialect's package, found as a service so that imports point one way. */
  public interface Provider {
    /**
     * The words after {@code jdbc:} that name the dialect; none for the one that takes the rest.
     */
    Set<String> schemes();

    Dialect create(ConnectionSettings settings);

    ErrorCodes errorCodes();
  }

  static final List<Provider> PROVIDERS =
      ServiceLoader.load(Provider.class, Dialect.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .sorted(Comparator.comparing(provider -> provider.schemes().isEmpty()))
          .toList();

  final Syntax syntax;
  final Session session;
  final Wire wire;
  final Function<Database, Dictionary> dictionary;
  private final ConnectionSettings settings;

  public Dialect(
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
    String scheme = settings.scheme();
    return PROVIDERS.stream()
        .filter(provider -> provider.schemes().contains(scheme) || provider.schemes().isEmpty())
        .findFirst()
        .orElseThrow()
        .create(settings);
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
