package io.rowsync.database;

import io.rowsync.plugin.Secrets;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Locale;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How to reach a database, and how long any one call may take. */
public record ConnectionSettings(
    String url, @Nullable String user, @Nullable String password, Duration timeout) {

  private static final Pattern SCHEME = Pattern.compile("(?i)jdbc:([a-z0-9_-]+)");
  private static final Duration LONGEST_CONNECT = Duration.ofSeconds(10);

  /** A table that is locked for a backup or a migration must not hold up the task's others. */
  private static final long LONGEST_LOCK_WAIT_SECONDS = 2;

  /** Lets the server's own timeout, which ends the statement too, strike first. */
  private static final int NETWORK_SLACK_MILLIS = 1000;

  /** The word after {@code jdbc:}, in lower case. */
  public String scheme() {
    Matcher scheme = SCHEME.matcher(url);
    if (!scheme.lookingAt()) {
      throw badUrl();
    }
    return scheme.group(1).toLowerCase(Locale.ROOT);
  }

  /** Connects with a bundled driver. In each, an option's last mention wins over the user's. */
  public Connection connect(Driver driver, String options) throws SQLException {
    String prefix = "jdbc:" + scheme();
    Connection connection =
        driver.connect(
            prefix + url.substring(prefix.length()) + (url.contains("?") ? "&" : "?") + options,
            credentials());
    if (connection == null) {
      throw badUrl();
    }
    return connection;
  }

  public Properties credentials() {
    Properties credentials = new Properties();
    if (user != null) {
      credentials.setProperty("user", user);
    }
    if (password != null) {
      credentials.setProperty("password", password);
    }
    return credentials;
  }

  public long connectMillis() {
    return Math.min(timeout.toMillis(), LONGEST_CONNECT.toMillis());
  }

  public long lockWaitSeconds() {
    return Math.max(1, Math.min(LONGEST_LOCK_WAIT_SECONDS, timeout.toSeconds() / 2));
  }

  public void limitNetworkWait(Connection connection) throws SQLException {
    connection.setNetworkTimeout(Runnable::run, (int) timeout.toMillis() + NETWORK_SLACK_MILLIS);
  }

  public static SetupException badUrl() {
    return new SetupException(
        "connection.url",
        "The URL must look like jdbc:mysql://HOST:3306/DATABASE, jdbc:mariadb://HOST:3306/DATABASE"
            + " or jdbc:postgresql://HOST:5432/DATABASE.");
  }

  @Override
  public String toString() {
    return Secrets.redact(url);
  }
}
