package io.rowsync.cli.flow;

import io.rowsync.cli.terminal.Failure;
import io.rowsync.database.Catalog;
import io.rowsync.database.ConnectionSettings;
import io.rowsync.database.Database;
import io.rowsync.database.SqlErrors;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;

/** Tries whether a database answers. */
public final class DatabaseProbe {
  private static final Duration LOOKUP_TIMEOUT = Duration.ofSeconds(30);

  private DatabaseProbe() {}

  public static Optional<SQLException> failure(ConnectionSettings settings) {
    try (var database = new Database(settings)) {
      String unused = new Catalog(database).defaultDatabase();
      return Optional.empty();
    } catch (SQLException e) {
      return Optional.of(e);
    }
  }

  /** Enrich would take a wrong address for an outage, and wait in silence. */
  static void requireForLookups(Plugins plugins, String prefix) {
    Optional<SQLException> failure =
        failure(
            new ConnectionSettings(
                plugins.text(prefix + ".connection.url"),
                plugins.config().get(prefix + ".connection.user"),
                plugins.config().get(prefix + ".connection.password"),
                LOOKUP_TIMEOUT));
    if (failure.isPresent()) {
      throw Failure.of(
          "%s: %s cannot read its database: %s"
              .formatted(plugins, prefix, SqlErrors.describe(failure.get())));
    }
  }
}
