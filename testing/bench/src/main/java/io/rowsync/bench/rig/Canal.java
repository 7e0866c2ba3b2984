package io.rowsync.bench.rig;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.bench.data.Dataset;
import io.rowsync.bench.data.ExpectedDocuments;
import io.rowsync.connect.Http;
import io.rowsync.connect.ServerException;
import io.rowsync.connect.Wait;
import io.rowsync.stack.Program;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Canal's server and its Elasticsearch 7 adapter, which the user supplies. */
public final class Canal implements Contender {
  private static final String PREFIX = "canal-";

  private static final String TASK = "/es7/" + CanalSetup.KEY + "/" + CanalSetup.MAPPING;

  private final String title;
  private final CanalSetup setup;
  private final List<Program> programs = new ArrayList<>();
  private String database = "";

  private Canal(String title, CanalSetup setup) {
    this.title = title;
    this.setup = setup;
  }

  /** The folder holds Canal's two archives, unpacked as {@code deployer} and {@code adapter}. */
  public static Canal defaults(Path home) {
    return new Canal("Canal, default", new CanalSetup(home, Map.of()));
  }

  /** By default the adapter waits half a second for a full batch. */
  public static Canal tuned(Path home) {
    return new Canal("Canal, tuned", new CanalSetup(home, Map.of("timeout", 10)));
  }

  @Override
  public String title() {
    return title;
  }

  @Override
  public Sync prepare(Servers servers, Dataset dataset, String name) {
    // The adapter reads its index's name once, so every load has the same.
    var indices = new Indices(servers, dataset, PREFIX, true);
    if (!database.equals(dataset.database())) {
      stop();
      start(servers, servers.site(dataset, PREFIX));
    }
    return new Sync(servers, dataset, indices, new Etl(programs.get(1)));
  }

  @Override
  public void stop() {
    programs.forEach(Program::kill);
    programs.clear();
    database = "";
  }

  private void start(Servers servers, Site site) {
    Program server =
        servers.program("canal-server", (folder, port) -> setup.server(site, folder, port));
    var expected = new ExpectedDocuments(servers.sql(site.dataset()), site.dataset().document());
    Program adapter =
        servers.program(
            "canal-adapter",
            (folder, port) -> {
              CanalSetup.writeMapping(site, expected.fields(), folder);
              return setup.adapter(
                  site, server.address(), servers.elasticsearchUrl(), folder, port);
            });
    programs.addAll(List.of(server, adapter));
    programs.forEach(Program::start);
    // The port opens before the mapping has been read.
    Wait.until(
        Duration.ofMinutes(2),
        () -> adapter.log().contains("adapters are running now"),
        adapter::log);
    database = site.dataset().database();
  }

  private static Http http(Program adapter) {
    return new Http("http://" + adapter.address());
  }

  /** The adapter's full load. It follows the binlog all the while. */
  private static final class Etl implements Flow {
    private final Program adapter;
    private CompletableFuture<JsonNode> reply = new CompletableFuture<>();

    Etl(Program adapter) {
      this.adapter = adapter;
    }

    @Override
    public void start() {
      reply =
          CompletableFuture.supplyAsync(
              () -> http(adapter).post("/etl" + TASK, null), task -> new Thread(task).start());
    }

    @Override
    public void throwIfFailed() {
      if (reply.isDone() && !reply.join().path("succeeded").asBoolean()) {
        throw new ServerException("Canal's load failed: " + reply.join() + "\n" + adapter.log());
      }
    }

    @Override
    public boolean isSettled() {
      return reply.isDone();
    }

    @Override
    public void remove() {
      reply.join();
    }
  }
}
