package io.rowsync.database.standard;

import io.rowsync.database.ConnectionSettings;
import io.rowsync.database.Session;
import io.rowsync.database.SetupException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ServiceLoader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sessions of any other database, through a driver that the user has put beside the plugin. */
final class StandardSession implements Session {
  private static final Logger log = LoggerFactory.getLogger(StandardSession.class);

  /** DriverManager looks for drivers once for the whole JVM, and so would miss a plugin's. */
  @Override
  public Connection connect(ConnectionSettings settings) throws SQLException {
    for (Driver driver : ServiceLoader.load(Driver.class, StandardSession.class.getClassLoader())) {
      if (driver.acceptsURL(settings.url())) {
        return driver.connect(settings.url(), settings.credentials());
      }
    }
    throw new SetupException(
        "connection.url",
        "No JDBC driver takes this jdbc:"
            + settings.scheme()
            + " URL. Those for jdbc:mysql, jdbc:mariadb and jdbc:postgresql are bundled. For another"
            + " database, put its driver's jar and rowsync-connect.jar together in one folder below"
            + " plugin.path, and restart the worker. The rowsync command takes it from lib/.");
  }

  @Override
  public boolean usesReadOnlyFlag() {
    return true;
  }

  @Override
  public void prepare(Connection connection, ConnectionSettings settings) throws SQLException {
    connection.setReadOnly(true);
    try {
      settings.limitNetworkWait(connection);
    } catch (SQLFeatureNotSupportedException e) {
      log.debug("The driver has no network timeout, so only each statement's applies.");
    }
  }
}
