package io.rowsync.e2e.reader;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.connect.Json;
import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Shared;
import io.rowsync.e2e.sink.FaultProxy;
import io.rowsync.stack.Elasticsearch;
import java.nio.file.Path;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportIT {
  @TempDir Path folder;

  @Test
  void anIndexLargerThanTheHeapComesOutAsItWasStored(Pipeline pipeline) {
    String large = "{\"pad\":\"" + "x".repeat(200_000) + "\"}";
    var docs = Docs.create(pipeline, "docs", 2).put("exact", Docs.EXACT);
    for (int from = 0; from < 600; from += 100) {
      docs.fill(from, from + 100, n -> large);
    }

    Cli.Result result =
        export(
            new Cli(folder).jvmOption("-Xmx100m"),
            pipeline.elasticsearch().url(),
            docs.name(),
            "--compression",
            "--discovery");

    assertThat(result.succeeded().lines().filter(line -> !line.equals(large)))
        .containsExactly(Docs.EXACT);
    assertThat(result.out().lines().count()).isEqualTo(601);
    assertThat(result.err()).contains("Exported 601 documents.");
  }

  @Test
  void searchesGiveTheirColumnsInOrderAsCsv(Pipeline pipeline) {
    pipeline.use(Shared.elasticsearch(Elasticsearch.OPENSEARCH));
    var docs =
        Docs.create(pipeline, "docs", 2)
            .put("a", "{\"n\":-1,\"note\":\"=1+1\",\"shop\":{\"price\":0.12345678901234567890}}")
            .put("b", "{\"n\":2,\"note\":\"茶, \\\"green\\\"\",\"shop\":[{\"price\":1.50},{}]}")
            .put("c", "{\"n\":3,\"note\":\"\",\"shop.price\":7}")
            .put("d", "{\"n\":4}");
    var cli = new Cli(folder);
    String file =
        cli.write(
            "search.json",
            """
            \uFEFF[{"query":{"range":{"n":{"lt":3}}},"sort":{"n":"desc"},\r
              "aggregations":{"top":{"terms":{"field":"n"}}}},\r
             {"query":{"match":{"n":3}}}]""");

    Cli.Result result =
        export(
            cli,
            pipeline.elasticsearch().url(),
            docs.name(),
            "--format=CSV",
            "--columns=note, shop.price,n,_id,_version,nte",
            "--search-type=dfs_query_then_fetch",
            "--search-file=" + file);

    assertThat(result.succeeded().lines())
        .containsExactly(
            "note,shop.price,n,_id,_version,nte",
            "\"茶, \"\"green\"\"\",\"[1.50,null]\",2,b,1,",
            "'=1+1,0.12345678901234567890,-1,a,1,",
            "\"\",7,3,c,1,");
    assertThat(result.err()).contains("No document has 'nte'.");
  }

  @Test
  void csvTakesItsColumnsFromTheMappingAndDropsNoField(Pipeline pipeline) {
    var docs = Docs.create(pipeline, "docs", 1).put("a", "{\"tag\":\"t\",\"n\":1}");
    String url = pipeline.elasticsearch().url();

    assertThat(
            export(new Cli(folder), url, docs.name(), "--format=csv", "--columns=_id,*")
                .succeeded())
        .isEqualTo("_id,at,n,note,tag\na,,1,,t\n");
    docs.put("b", "{\"unmapped\":1}");
    assertThat(export(new Cli(folder), url, docs.name(), "--format=csv").failed(3))
        .contains("'unmapped'", "--columns");
  }

  @Test
  void anExportThatCannotFinishSaysSo(Pipeline pipeline) throws Exception {
    var docs = Docs.create(pipeline, "docs", 1).fill(0, 100);
    try (var proxy = new FaultProxy(pipeline.elasticsearch().url(), "/_search")) {
      proxy.inject(
          request ->
              request.body().contains("search_after")
                  ? SearchFaults.EXPIRED.answer(request)
                  : request.forward());

      assertThat(export(new Cli(folder), proxy.url(), docs.name(), "--page-size=10").failed(3))
          .contains("keep-alive", "incomplete, with 10 documents");
      assertThat(
              export(new Cli(folder), proxy.url(), docs.name(), "--search={\"size\":5}").failed(2))
          .contains("'size'");
      assertThat(export(new Cli(folder), proxy.url().replace("//", "//u:hunter2@"), "i").failed(2))
          .contains("--url", "--user")
          .doesNotContain("hunter2");
    }
  }

  /** The proxy takes the request for them, as Elasticsearch 9.2 does. */
  @Test
  void asksForVectorsWhereTheServerWouldHideThem(Pipeline pipeline) throws Exception {
    var docs = Docs.create(pipeline, "docs", 1).fill(0, 50);
    var asked = new ConcurrentLinkedQueue<String>();
    try (var proxy = new FaultProxy(pipeline.elasticsearch().url(), "/_search")) {
      proxy.inject(
          request -> {
            var body = (ObjectNode) Json.parse(request.body());
            asked.add(String.valueOf(body.remove("_source")));
            return request.target().send("POST", request.path(), body.toString());
          });

      assertThat(export(new Cli(folder), proxy.url(), docs.name()).succeeded().lines()).hasSize(50);
    }
    assertThat(asked).hasSizeGreaterThan(2).containsOnly("{\"exclude_vectors\":false}");
  }

  @Test
  void triesForVectorsOnceForAllSearches(Pipeline pipeline) throws Exception {
    var docs = Docs.create(pipeline, "docs", 1).fill(0, 5);
    var asked = new ConcurrentLinkedQueue<String>();
    try (var proxy = new FaultProxy(pipeline.elasticsearch().url(), "/_search")) {
      proxy.inject(
          request -> {
            asked.add(request.body());
            return request.forward();
          });

      Cli.Result result =
          export(new Cli(folder), proxy.url(), docs.name(), "--search", "[{}, {}, {}]");

      assertThat(result.succeeded().lines()).hasSize(15);
    }
    assertThat(asked).filteredOn(body -> body.contains("\"size\":0")).hasSize(1);
  }

  private static Cli.Result export(Cli cli, String url, String index, String... options) {
    return cli.run(
        Stream.concat(Stream.of("export", "--url", url, "--index", index), Stream.of(options))
            .toArray(String[]::new));
  }
}
