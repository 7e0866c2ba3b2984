package io.rowsync.source.db;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** The bundled drivers, and what differs between them. */
enum JdbcDriver {
  MYSQL(
      "jdbc:mysql",
      Integer.MIN_VALUE,
      "useCursorFetch=false&autoReconnect=false&autoReconnectForPools=false"
          + "&allowLoadLocalInfile=false&characterEncoding=UTF-8&characterSetResults=UTF-8"
          + "&netTimeoutForStreamingResults=0&useLocalSessionState=true"
          + "&processEscapeCodesForPrepStmts=false&useOldAliasMetadataBehavior=false&databaseTerm=CATALOG") {
    @Override
    Driver load() throws SQLException {
      return new com.mysql.cj.jdbc.NonRegisteringDriver();
    }

    @Override
    byte @Nullable [] read(ResultSet result, int column) throws SQLException {
      return result.getBytes(column);
    }
  },
  MARIADB("jdbc:mariadb", 16, "allowLocalInfile=false&useCatalogTerm=CATALOG") {
    @Override
    Driver load() {
      return new org.mariadb.jdbc.Driver();
    }

    @Override
    byte @Nullable [] read(ResultSet result, int column) throws SQLException {
      RawValueCodec.RawValue value = result.getObject(column, RawValueCodec.RawValue.class);
      return value == null ? null : value.bytes;
    }
  };

  /** Values are read as the server's text, so the text protocol is a must. */
  private static final String SHARED_OPTIONS =
      "useServerPrepStmts=false&tinyInt1isBit=false&yearIsDateType=false&allowMultiQueries=false";

  private static final Duration LONGEST_CONNECT = Duration.ofSeconds(10);

  private final String scheme;
  private final String options;

  /** The fetch size that makes the driver stream a result instead of holding all of it. */
  final int streamingFetchSize;

  JdbcDriver(String scheme, int streamingFetchSize, String options) {
    this.scheme = scheme;
    this.streamingFetchSize = streamingFetchSize;
    this.options = options;
  }

  static JdbcDriver forUrl(String url) {
    for (JdbcDriver driver : values()) {
      if (url.regionMatches(true, 0, driver.scheme, 0, driver.scheme.length())) {
        return driver;
      }
    }
    throw badUrl();
  }

  abstract Driver load() throws SQLException;

  abstract byte @Nullable [] read(ResultSet result, int column) throws SQLException;

  Connection connect(ConnectionSettings settings) throws SQLException {
    Properties credentials = new Properties();
    if (settings.user() != null) {
      credentials.setProperty("user", settings.user());
    }
    if (settings.password() != null) {
      credentials.setProperty("password", settings.password());
    }
    long connectMillis = Math.min(settings.timeout().toMillis(), LONGEST_CONNECT.toMillis());
    // In both drivers the last mention of an option wins, so these override the user's.
    String url =
        scheme
            + settings.url().substring(scheme.length())
            + (settings.url().contains("?") ? "&" : "?")
            + String.join("&", SHARED_OPTIONS, options)
            + ("&connectTimeout=" + connectMillis + "&socketTimeout=" + connectMillis);
    Connection connection = load().connect(url, credentials);
    if (connection == null) {
      throw badUrl();
    }
    return connection;
  }

  private static SetupException badUrl() {
    return new SetupException(
        "connection.url",
        "The URL must look like jdbc:mysql://HOST:3306/DATABASE or"
            + " jdbc:mariadb://HOST:3306/DATABASE.");
  }
}
