package io.rowsync.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowsync.e2e.fixture.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
  @Test
  void showsChangesArrivingAndLeavesNothingBehind(@TempDir Path temp) throws Exception {
    Path output = temp.resolve("output");
    Path typed =
        Files.writeString(
            temp.resolve("typed"),
            "nonsense\n\nUPDATE product SET name = 'Typed' WHERE id = 1;\nSELECT name FROM product WHERE id = 1\n");
    Process demo =
        new ProcessBuilder(Project.HOME.resolve("rowsync").toString(), "demo")
            .redirectInput(typed.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    List<ProcessHandle> servers;
    try {
      await()
          .atMost(Duration.ofMinutes(8))
          .until(() -> !demo.isAlive() || Files.readString(output).contains("name=Typed"));
      servers = demo.descendants().toList();
    } finally {
      demo.destroy();
      demo.waitFor();
    }

    String shown = Files.readString(output);
    assertThat(shown).contains("Cast iron pan", "The indices match the tables.");
    assertThat(shown).contains("Ctrl-C", "near 'nonsense'", "Rows affected: 1", "name=Typed");
    assertThat(shown.substring(shown.indexOf("DELETE FROM")))
        .contains("Copper kettle", "19.99")
        .doesNotContain("Cast iron pan");
    assertThat(shown.substring(shown.indexOf("DELETE FROM review")).replace("text = 'Loud'", ""))
        .contains("Warm light", "Acme Ltd", "Boils fast")
        .doesNotContain("Loud");
    assertThat(servers).hasSizeGreaterThanOrEqualTo(4);
    // A process that has ended has no command, also while it waits to be reaped.
    await()
        .untilAsserted(
            () -> assertThat(servers).noneMatch(server -> server.info().command().isPresent()));
  }
}
