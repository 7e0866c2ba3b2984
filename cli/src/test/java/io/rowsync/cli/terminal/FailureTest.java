package io.rowsync.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import org.apache.kafka.connect.errors.ConnectException;
import org.junit.jupiter.api.Test;

class FailureTest {
  @Test
  void givesEachCauseOnceWithoutClassNames() {
    var failure =
        Failure.of("Cannot save.", new UncheckedIOException(new IOException("Disk\nfull")));

    assertThat(Failure.describe(failure)).isEqualTo("Cannot save: Disk full");
    assertThat(Failure.describe(new NoSuchFileException("a.json")))
        .isEqualTo("a.json does not exist");
  }

  @Test
  void hidesPasswordsAndControlCharacters() {
    var failure = new SQLException("No driver for jdbc:x://db/shop?password=hunter2&a=\033[2J");

    assertThat(Failure.describe(failure)).doesNotContain("hunter2", "\033").contains("db/shop");
    assertThat(Failure.stackTrace(failure)).doesNotContain("hunter2");
  }

  @Test
  void findsTheCauseInATasksTrace() {
    var failure =
        new ConnectException(
            "Exiting WorkerSinkTask due to unrecoverable exception.",
            new ConnectException("Document 7 was refused:\nnot a number"));

    assertThat(Failure.describeTrace(Failure.stackTrace(failure)))
        .isEqualTo("Document 7 was refused: not a number");
  }
}
