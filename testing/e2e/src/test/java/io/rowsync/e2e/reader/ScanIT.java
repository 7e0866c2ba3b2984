package io.rowsync.e2e.reader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.sink.FaultProxy;
import io.rowsync.e2e.sink.OnEachCluster;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.ConnectionConfig;
import io.rowsync.elasticsearch.Queries;
import io.rowsync.elasticsearch.search.ContextLost;
import io.rowsync.elasticsearch.search.Hit;
import io.rowsync.elasticsearch.search.IndexScan;
import io.rowsync.elasticsearch.search.Search;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** The paging that the commands share. */
class ScanIT extends OnEachCluster {
  private static final Duration LONG = Duration.ofMinutes(2);

  @Test
  void slicesGiveEveryMatchOnceAsItWasStored(Pipeline pipeline) throws Exception {
    var docs = Docs.create(pipeline, "docs", 2).fill(0, 300);
    docs.put("exact?routing=r", Docs.EXACT).put("exact?routing=r", Docs.EXACT);
    docs.put("lines", "{\r\n  \"a\": 1.10, // why\n  \"b\": \"x\\ny\" /* so */\n}");
    String url = pipeline.elasticsearch().url();

    List<Hit> hits = scan(url, Search.of(docs.name()).withVersions(), 3, LONG);

    assertThat(hits).hasSize(302).extracting(Hit::id).containsAll(Docs.ids(0, 300));
    assertThat(hits)
        .extracting(
            hit ->
                "%s %s %d %s"
                    .formatted(
                        hit.id(), hit.routing(), hit.version(), new String(hit.source(), UTF_8)))
        .contains("exact r 2 " + Docs.EXACT, "lines null 1 {\"a\":1.10,\"b\":\"x\\ny\"}");
    assertThat(scan(url, Search.of(docs.alias("{\"range\":{\"n\":{\"lt\":50}}}")), 1, LONG))
        .extracting(Hit::id)
        .containsExactlyInAnyOrderElementsOf(Docs.ids(0, 50));
  }

  @Test
  void aFaultIsRepeatedOrReportedButNeverShortensTheResult(Pipeline pipeline) throws Exception {
    Search search = Search.of(Docs.create(pipeline, "docs", 2).fill(0, 200).name());
    boolean scrolls = pipeline.elasticsearch().toString().contains("OpenSearch");
    try (var proxy = new FaultProxy(pipeline.elasticsearch().url(), "/_search")) {
      for (FaultProxy.Fault fault : SearchFaults.TRANSIENT) {
        proxy.inject(SearchFaults.inTurn(List.of(fault)));
        if (scrolls && fault != SearchFaults.BUSY) {
          assertThatThrownBy(() -> scan(proxy.url(), search, 1, LONG))
              .isInstanceOf(ContextLost.class);
        } else {
          assertThat(scan(proxy.url(), search, 1, LONG))
              .extracting(Hit::id)
              .containsExactlyInAnyOrderElementsOf(Docs.ids(0, 200));
        }
      }

      proxy.inject(SearchFaults.inTurn(List.of(SearchFaults.EXPIRED)));
      assertThatThrownBy(() -> scan(proxy.url(), search, 1, LONG))
          .isInstanceOf(ContextLost.class)
          .hasMessageContaining("keep-alive");
    }
  }

  @Test
  void aServerWhosePointInTimeHasNoTiebreakerIsScrolled(Pipeline pipeline) throws Exception {
    Search search = Search.of(Docs.create(pipeline, "docs", 2).fill(0, 100).name());
    var scrolled = new AtomicBoolean();
    try (var proxy = new FaultProxy(pipeline.elasticsearch().url(), "/_search")) {
      proxy.inject(
          request -> {
            scrolled.compareAndSet(false, request.path().contains("scroll="));
            String body = request.body().replace("_shard_doc", "unknown");
            return request.target().send("POST", request.path(), body);
          });

      assertThat(scan(proxy.url(), search, 2, LONG))
          .extracting(Hit::id)
          .containsExactlyInAnyOrderElementsOf(Docs.ids(0, 100));
      assertThat(scrolled).isTrue();
    }
  }

  @Test
  void whatCannotBeReadIsNotTakenForEmpty(Pipeline pipeline) {
    var docs = Docs.create(pipeline, "docs", 1).fill(0, 5);
    String unassigned = pipeline.index("unassigned");
    docs.http()
        .put(
            "/" + unassigned + "?wait_for_active_shards=0",
            "{\"settings\":{\"index.routing.allocation.require._name\":\"nowhere\"}}");
    String url = pipeline.elasticsearch().url();

    assertThatThrownBy(() -> scan(url, Search.of(docs.name() + "," + unassigned), 1, Duration.ZERO))
        .hasMessageContaining("HTTP 503");
    for (String missing : List.of(pipeline.index("none"), pipeline.index("none*"))) {
      assertThatThrownBy(() -> scan(url, Search.of(missing), 1, LONG))
          .hasMessageContaining("no such index");
    }
    Search wrong = Search.of(docs.name()).withFilter(Queries.isOneOf("n", List.of("five")));
    assertThatThrownBy(() -> scan(url, wrong, 1, LONG)).hasMessageContaining("five");
  }

  private static List<Hit> scan(String url, Search search, int slices, Duration patience)
      throws InterruptedException {
    var config = new ConnectionConfig(Map.of("connection.url", url));
    var hits = new ArrayList<Hit>();
    try (var cluster = new Cluster(config, slices, "");
        var scan =
            new IndexScan(cluster, search, new IndexScan.Options(30, slices, LONG, patience))) {
      for (List<Hit> page = scan.next(); !page.isEmpty(); page = scan.next()) {
        hits.addAll(page);
      }
      assertThat(scan.total()).hasValue(hits.size());
    }
    return hits;
  }
}
