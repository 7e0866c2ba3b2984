package io.rowsync.e2e.reader;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.connect.Http;
import io.rowsync.e2e.fixture.Pipeline;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** An index to read from. Each write ends with a refresh. */
record Docs(Http http, String name) {
  /** Numbers that a long or a double would change. */
  static final String EXACT =
      "{\"big\":123456789012345678901234567890,\"price\":39.90,\"fine\":0.12345678901234567890123,\"text\":\"茶 😀\"}";

  static Docs create(Pipeline pipeline, String suffix, int shards) {
    var docs = new Docs(pipeline.search().http(), pipeline.index(suffix));
    docs.http.put(
        "/" + docs.name,
        """
        {"settings":{"number_of_shards":%d,"number_of_replicas":0},
         "mappings":{"dynamic":false,"properties":{"n":{"type":"long"},"tag":{"type":"keyword"},
           "at":{"type":"date","format":"yyyy-MM-dd HH:mm:ss"},"note":{"type":"text"}}}}"""
            .formatted(shards));
    return docs;
  }

  /** Documents {"n":N} with the ids from the first up to the second. */
  Docs fill(int from, int to) {
    return fill(from, to, n -> "{\"n\":" + n + "}");
  }

  Docs fill(int from, int to, IntFunction<String> document) {
    String lines =
        IntStream.range(from, to)
            .mapToObj(n -> "{\"index\":{\"_id\":\"%d\"}}\n%s\n".formatted(n, document.apply(n)))
            .collect(joining());
    assertThat(http.post("/" + name + "/_bulk?refresh=true", lines).path("errors").asBoolean())
        .isFalse();
    return this;
  }

  Docs put(String id, String document) {
    http.put("/" + name + "/_doc/" + id + (id.contains("?") ? "&" : "?") + "refresh", document);
    return this;
  }

  String alias(String filter) {
    http.put("/%s/_alias/%<s-view".formatted(name), "{\"filter\":" + filter + "}");
    return name + "-view";
  }

  void set(String settings) {
    http.put("/" + name + "/_settings", settings);
  }

  static List<String> ids(int from, int to) {
    return IntStream.range(from, to).mapToObj(Integer::toString).toList();
  }
}
