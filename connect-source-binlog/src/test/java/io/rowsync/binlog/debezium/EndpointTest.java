package io.rowsync.binlog.debezium;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.database.ConnectionSettings;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EndpointTest {
  @ParameterizedTest
  @CsvSource({
    "verifyServerCertificate=true, verify_ca",
    "verifyServerCertificate=YES, verify_ca",
    "verifyServerCertificate=no, preferred",
    "useSSL=no, disabled"
  })
  void readsABooleanAsTheDriverDoes(String option, String mode) throws SQLException {
    var connection =
        new ConnectionSettings("jdbc:mysql://db/shop?" + option, "u", "p", Duration.ofSeconds(1));

    assertThat(Endpoint.settings(connection, false, false))
        .containsEntry("database.ssl.mode", mode);
  }
}
