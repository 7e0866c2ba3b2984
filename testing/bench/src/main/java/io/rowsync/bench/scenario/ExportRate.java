package io.rowsync.bench.scenario;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rowsync.bench.data.Dataset;
import io.rowsync.bench.data.Tables;
import io.rowsync.bench.rig.CommandLine;
import io.rowsync.bench.rig.Cpu;
import io.rowsync.bench.rig.Load;
import io.rowsync.bench.rig.Rig;
import io.rowsync.bench.rig.Stopwatch;
import io.rowsync.connect.Http;
import io.rowsync.connect.ServerException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code rowsync export} beside a bare paged search that discards its replies. */
final class ExportRate {
  private static final int HEAP_MB = 96;
  private static final int PAGE_SIZE = 10_000;
  private static final Pattern LAST_SORT = Pattern.compile("\"sort\":\\[(\\d+)]}]}}$");
  private static final int TAIL_BYTES = 50;

  private final Rig rig;
  private final Plan plan;
  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  ExportRate(Rig rig, Plan plan) {
    this.rig = rig;
    this.plan = plan;
  }

  Table run() {
    var table =
        new Table(
            "Export, in a heap of " + HEAP_MB + " MB",
            "Index",
            "Bare search, documents/s",
            "Export, documents/s",
            "Share",
            "Start-up, not counted");
    try {
      measure(table, "narrow", Tables.narrow(plan.narrowRows()));
      measure(table, "wide", Tables.wide(plan.rows(Scenario.WIDE_ROWS)));
    } catch (IOException | InterruptedException e) {
      throw new ServerException("Could not measure the export", e);
    }
    return table;
  }

  private void measure(Table table, String title, Dataset dataset)
      throws IOException, InterruptedException {
    String index = rig.settled(dataset).indices().name(dataset.document());
    long documents = rig.servers().search().count(index);
    var bare = new Runs();
    var exported = new Runs();
    double startUp = 0;
    // The first round warms the server, and builds the command if need be.
    for (int run = 0; run <= plan.runs(); run++) {
      Load search = bareSearch(index, documents);
      var whole = new Stopwatch();
      Load export = export(index, documents);
      startUp = whole.seconds() - export.seconds();
      if (run > 0) {
        bare.add(search);
        exported.add(export);
      }
    }
    table.row(
        Table.whole(documents) + " " + title,
        bare.rates(),
        exported.rates(),
        Table.percent(exported.median().rate() / bare.median().rate()),
        Table.seconds(startUp));
  }

  /** It looks only at the last bytes of each reply, for the place to go on from. */
  private Load bareSearch(String index, long documents) throws IOException, InterruptedException {
    Http http = rig.servers().search().http();
    Cpu cpu = rig.servers().cpu();
    var watch = new Stopwatch();
    String pit = http.post("/" + index + "/_pit?keep_alive=5m", null).path("id").asText();
    String after = "";
    for (long read = 0; read < documents; read += PAGE_SIZE) {
      String body =
          "{\"size\":%d,\"pit\":{\"id\":\"%s\"},\"sort\":[\"_shard_doc\"],\"track_total_hits\":false%s}"
              .formatted(PAGE_SIZE, pit, after);
      var request =
          HttpRequest.newBuilder(URI.create(rig.servers().elasticsearchUrl() + "/_search"))
              .header("Content-Type", "application/json")
              .POST(HttpRequest.BodyPublishers.ofString(body));
      byte[] reply = client.send(request.build(), BodyHandlers.ofByteArray()).body();
      Matcher last =
          LAST_SORT.matcher(new String(reply, reply.length - TAIL_BYTES, TAIL_BYTES, ISO_8859_1));
      if (!last.find()) {
        throw new ServerException("The search ended after " + read + " documents");
      }
      after = ",\"search_after\":[" + last.group(1) + "]";
    }
    var load = new Load(documents, watch.seconds(), rig.servers().cpu().since(cpu));
    http.send("DELETE", "/_pit", Map.of("id", pit));
    return load;
  }

  /** Timed from the command's first byte to its last. */
  private Load export(String index, long documents) throws IOException, InterruptedException {
    var command =
        new CommandLine(rig.servers(), "-Xmx" + HEAP_MB + "m")
            .prepare("export", "--url", rig.servers().elasticsearchUrl(), "--index", index)
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    Cpu cpu = rig.servers().cpu();
    Process process = command.start();
    try (InputStream out = process.getInputStream()) {
      byte[] buffer = new byte[1 << 16];
      int length = out.read(buffer);
      var watch = new Stopwatch();
      double seconds = 0;
      long lines = 0;
      for (; length >= 0; length = out.read(buffer)) {
        for (int i = 0; i < length; i++) {
          lines += buffer[i] == '\n' ? 1 : 0;
        }
        seconds = watch.seconds();
      }
      if (process.waitFor() != 0 || lines != documents) {
        throw new ServerException("The export wrote " + lines + " of " + documents + " documents");
      }
      return new Load(documents, seconds, rig.servers().cpu().since(cpu));
    }
  }
}
