package io.rowsync.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SeveralHostsTest {
  /** Left alone the drivers make 120 attempts, during which a task cannot stop. */
  @ParameterizedTest
  @ValueSource(
      strings = {"mysql", "mysql:loadbalance", "mariadb:sequential", "mariadb:loadbalance"})
  void anOutageOfAllIsReportedAfterOneRound(String scheme) throws IOException {
    try (var first = new DownHost();
        var second = new DownHost()) {
      String url = "jdbc:%s://%s,%s/shop".formatted(scheme, first.address(), second.address());
      try (var database =
          new Database(new ConnectionSettings(url, "u", "p", Duration.ofMinutes(1)))) {
        assertThatExceptionOfType(SQLException.class)
            .isThrownBy(() -> database.rows(Sql.of("SELECT 1")))
            .matches(SqlErrors::isTransient);
      }
      assertThat(first.calls).hasValueBetween(1, 2);
      assertThat(second.calls).hasValueBetween(1, 2);
    }
  }

  /** Hangs up on each caller. */
  private static final class DownHost implements AutoCloseable {
    final AtomicInteger calls = new AtomicInteger();
    private final ServerSocket socket =
        new ServerSocket(0, 0, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));

    DownHost() throws IOException {
      new Thread(this::hangUp).start();
    }

    String address() {
      return "127.0.0.1:" + socket.getLocalPort();
    }

    private void hangUp() {
      try {
        while (true) {
          Socket caller = socket.accept();
          calls.incrementAndGet();
          caller.close();
        }
      } catch (IOException closed) {
        // The test is over.
      }
    }

    @Override
    public void close() throws IOException {
      socket.close();
    }
  }
}
