package io.rowsync.bench.rig;

import io.rowsync.bench.data.Dataset;
import io.rowsync.bench.data.ExpectedDocuments;
import io.rowsync.connect.Http;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** Elasticsearch's own limit: documents rendered beforehand, sent straight to {@code _bulk}. */
final class Ceiling {
  private static final int CONNECTIONS = 3;
  private static final int REQUEST_CHARS = 2 << 20;

  private Ceiling() {}

  static Load measure(Servers servers, Dataset dataset, String name) {
    var indices = new Indices(servers, dataset, name + "-", true);
    long documents = indices.expectedCount();
    Queue<String> requests =
        render(new ExpectedDocuments(servers.sql(dataset), dataset.document()));
    Http http = servers.search().http();
    String path = "/" + indices.name(dataset.document()) + "/_bulk?filter_path=errors";
    Runnable sender =
        () ->
            Stream.generate(requests::poll)
                .takeWhile(Objects::nonNull)
                .forEach(body -> http.post(path, body));
    Cpu before = servers.cpu();
    var watch = new Stopwatch();
    CompletableFuture.allOf(
            Stream.generate(
                    () -> CompletableFuture.runAsync(sender, task -> new Thread(task).start()))
                .limit(CONNECTIONS)
                .toArray(CompletableFuture<?>[]::new))
        .join();
    var load = new Load(documents, watch.seconds(), servers.cpu().since(before));
    indices.checkSample();
    indices.delete();
    return load;
  }

  private static Queue<String> render(ExpectedDocuments documents) {
    var requests = new ConcurrentLinkedQueue<String>();
    var body = new StringBuilder();
    documents.forEach(
        1,
        row -> {
          if (body.length() >= REQUEST_CHARS) {
            requests.add(body.toString());
            body.setLength(0);
          }
          body.append("{\"index\":{\"_id\":\"").append(row.id()).append("\"}}\n");
          body.append(documents.json(row)).append('\n');
        });
    requests.add(body.toString());
    return requests;
  }
}
