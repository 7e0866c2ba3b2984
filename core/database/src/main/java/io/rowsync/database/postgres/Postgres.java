package io.rowsync.database.postgres;

import io.rowsync.database.ConnectionSettings;
import io.rowsync.database.Dialect;
import io.rowsync.database.ErrorCodes;
import java.util.Set;

/** PostgreSQL. */
public final class Postgres implements Dialect.Provider {
  @Override
  public Set<String> schemes() {
    return Set.of("postgresql");
  }

  @Override
  public Dialect create(ConnectionSettings settings) {
    return new Dialect(
        settings,
        PostgresSyntax.INSTANCE,
        new PostgresSession(),
        new PostgresWire(),
        PostgresDictionary::new);
  }

  @Override
  public ErrorCodes errorCodes() {
    return new PostgresErrorCodes();
  }
}
