package io.rowsync.e2e.cli;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the command does before it reaches any server. */
class StartIT {
  @TempDir Path folder;

  @Test
  void helpDoesNotLoadKafka() throws IOException {
    Cli cli = new Cli(folder).jvmOption("-Xlog:class+load:file=classes");

    assertThat(cli.run("run", "--help").succeeded()).contains("--once", "Example:");
    assertThat(Files.readAllLines(folder.resolve("classes")))
        .anyMatch(line -> line.contains("RunCommand"))
        .filteredOn(line -> line.matches(".* (org.apache.kafka|kafka|scala)\\..*"))
        .isEmpty();
  }

  @Test
  void commandsThatStartServersNeedACheckout() throws IOException {
    Cli cli = copyOfLauncher();

    assertThat(new Cli(folder).run("--help").succeeded()).contains("  demo  ", "  bench  ");
    for (String command : List.of("demo", "--verbose demo", "bench", "chaos --help")) {
      assertThat(cli.run(command.split(" ")).failed(3)).contains("needs a checkout");
    }
  }

  @Test
  void theLaunchersBuildPrintsNoEscapeCodes() throws IOException {
    Cli cli = copyOfLauncher();
    // Maven gives up on this at once.
    cli.write("pom.xml", "");

    Cli.Result result = cli.run("--version");

    assertThat(result.err()).contains("Building Rowsync", "[ERROR]").doesNotContain("\u001b");
  }

  @Test
  void runLeavesAFolderOfTheUsersAlone() {
    Cli cli = new Cli(folder);
    String sink = cli.write(Project.example("sink.json"));

    assertThat(cli.run("run", sink, "--state", ".").failed(2)).contains("holds other files");
    assertThat(folder.toFile().list()).containsExactly(sink);
  }

  @Test
  void runRefusesStateOfAnotherFormat() throws IOException {
    Cli cli = new Cli(folder);
    Files.createDirectory(folder.resolve(".rowsync"));
    cli.write(".rowsync/rowsync.lock", "");
    cli.write(".rowsync/version", "2\n");

    assertThat(cli.run("run", cli.write(Project.example("sink.json"))).failed(3))
        .contains(".rowsync has format 2");
  }

  private Cli copyOfLauncher() throws IOException {
    Path script =
        Files.copy(Project.HOME.resolve("rowsync"), folder.resolve("rowsync"), COPY_ATTRIBUTES);
    return new Cli(folder).launcher(script);
  }
}
