package io.rowsync.database.standard;

import io.rowsync.database.ConnectionSettings;
import io.rowsync.database.Dialect;
import io.rowsync.database.ErrorCodes;
import java.util.Set;

/** Any database that has no dialect of its own. */
public final class Standard implements Dialect.Provider {
  @Override
  public Set<String> schemes() {
    return Set.of();
  }

  @Override
  public Dialect create(ConnectionSettings settings) {
    return new Dialect(
        settings,
        StandardSyntax.INSTANCE,
        new StandardSession(),
        new StandardWire(settings.timeout()),
        StandardDictionary::new);
  }

  @Override
  public ErrorCodes errorCodes() {
    return new StandardErrorCodes();
  }
}
