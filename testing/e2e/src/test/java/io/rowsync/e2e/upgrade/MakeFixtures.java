package io.rowsync.e2e.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.connect.ConnectClient;
import io.rowsync.connect.Http;
import io.rowsync.connect.Json;
import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.upgrade.Installation.Host;
import io.rowsync.stack.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Has the released build write the fixtures of {@link UpgradeIT}. It runs only when named. */
class MakeFixtures {
  private static final String COMMIT = "41ed98a";
  private static final Path RELEASED = Path.of(System.getProperty("released", ""));

  @BeforeAll
  static void requireTheReleasedBuild() throws IOException {
    Process git = new ProcessBuilder("git", "-C", RELEASED.toString(), "rev-parse", "HEAD").start();
    assertThat(git.inputReader().readLine())
        .as("-Dreleased must be the absolute path of a built checkout of %s", COMMIT)
        .startsWith(COMMIT);
  }

  @Test
  void onConnect(Pipeline pipeline) throws Exception {
    Installation site = withRows(pipeline, Host.CONNECT);
    Worker worker = site.startWorker(RELEASED.resolve("dist/target/rowsync-connect.jar"));
    for (String name : Installation.CONNECTORS) {
      worker.client().create(Installation.connector(name));
      if (!name.equals("sink")) {
        // This build's sink would create a topic that the source then refuses.
        pipeline.await().until(() -> !worker.client().offsets(name).isEmpty());
      }
    }
    follow(pipeline, site, worker.client());
    worker.stop();
    site.saveAsFixture();
  }

  @Test
  void underRun(Pipeline pipeline, @TempDir Path unpacked) throws Exception {
    Installation site = withRows(pipeline, Host.RUN);
    Installation.tar(RELEASED.resolve("cli/target/rowsync-0.1.0.tar.gz"), unpacked, "--extract");
    Cli cli = site.cli().launcher(unpacked.resolve("rowsync-0.1.0/rowsync"));
    try (Cli.Running run = cli.start("run", Installation.CONNECTOR_FILES.toString())) {
      run.awaitOutput("Following changes");
      Path addressFile = site.stateFolder().resolve("address.json");
      var address = Json.parse(Files.readString(addressFile)).path("run");
      var http =
          new Http(address.path("url").asText())
              .withPassword("rowsync", address.path("password").asText());
      follow(pipeline, site, new ConnectClient(http));
      run.stop();
      // It holds that run's password, and every start writes it anew.
      Files.deleteIfExists(addressFile);
    }
    site.saveAsFixture();
  }

  private static Installation withRows(Pipeline pipeline, Host host) throws IOException {
    var site = new Installation(pipeline, host);
    site.startEmpty();
    site.execute(Installation.script("first-load.sql"));
    site.write("notes", "settled", "first");
    site.write("memos", "unsettled", "first");
    return site;
  }

  private static void follow(Pipeline pipeline, Installation site, ConnectClient connect)
      throws IOException {
    Map.of("catalog", 7, "product", 7, "reviewed", 12, "stock", 4, "copy", 2)
        .forEach(
            (index, count) ->
                pipeline.await().until(() -> site.search().count("shop." + index) == count));

    site.execute(Installation.script("followed.sql"));
    pipeline
        .await()
        .untilAsserted(
            () -> {
              Map<String, Hit> hits = Hit.all(site.search());
              assertThat(hits).doesNotContainKeys("stock/Lyon:2", "reviewed/review:5@3");
              assertThat(hits).containsKey("reviewed/review:5@6");
              assertThat(hits.get("catalog/3").source().path("reviews")).hasSize(1);
              assertThat(hits.get("catalog/6").source().path("reviews")).hasSize(1);
            });
    pipeline
        .await()
        .until(() -> Hit.shows(site.search(), "Big mug", "catalog/6", "product/6", "reviewed/6"));

    // A position is stored only with a record, so it takes later writes to raise its floor.
    pipeline
        .await()
        .until(
            () -> {
              site.write("notes", "rewritten", "first");
              return connect
                  .offsets("reader")
                  .valueStream()
                  .anyMatch(part -> part.at("/offset/floor").asLong() >= 0);
            });
    site.write("notes", "rewritten", "last");
    pipeline.await().until(() -> Hit.shows(site.search(), "last", "copy/rewritten"));
    Installation.CONNECTORS.forEach(connect::throwIfFailed);
  }
}
