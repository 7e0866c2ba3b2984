package io.rowsync.database.mysql;

import io.rowsync.database.ConnectionSettings;
import io.rowsync.database.Dialect;
import io.rowsync.database.ErrorCodes;
import java.util.Set;

/** MySQL and MariaDB. The URL picks the driver, and either driver can reach either server. */
public final class MySql implements Dialect.Provider {
  @Override
  public Set<String> schemes() {
    return Set.of("mysql", "mariadb");
  }

  @Override
  public Dialect create(ConnectionSettings settings) {
    MySqlDriver driver =
        settings.scheme().equals("mysql") ? MySqlDriver.MYSQL : MySqlDriver.MARIADB;
    return new Dialect(
        settings,
        MySqlSyntax.INSTANCE,
        new MySqlSession(driver),
        new MySqlWire(driver),
        MySqlDictionary::new);
  }

  @Override
  public ErrorCodes errorCodes() {
    return new MySqlErrorCodes();
  }
}
