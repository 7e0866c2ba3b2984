package io.rowsync.bench.rig;

import io.rowsync.bench.data.Dataset;
import io.rowsync.bench.data.Document;
import io.rowsync.bench.data.ExpectedDocuments;
import io.rowsync.bench.data.IndexCheck;
import io.rowsync.stack.SearchClient;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The indices of one run: one for each document, with one shard and the explicit mapping. */
public final class Indices {
  private static final int CHECKED_DOCUMENTS = 10_000;

  private final SearchClient search;
  private final String prefix;
  private final Map<String, ExpectedDocuments> expected = new LinkedHashMap<>();

  /** Creates them, empty, unless that is left to the sink. */
  Indices(Servers servers, Dataset dataset, String prefix, boolean create) {
    this.search = servers.search();
    this.prefix = prefix;
    for (Document document : dataset.documents()) {
      expected.put(name(document), new ExpectedDocuments(servers.sql(dataset), document));
    }
    if (create) {
      create();
    }
  }

  private void create() {
    Map<String, Integer> settings = Map.of("number_of_shards", 1, "number_of_replicas", 0);
    expected.forEach(
        (index, documents) ->
            search
                .http()
                .put("/" + index, Map.of("settings", settings, "mappings", documents.mapping())));
  }

  /** The name of a document's index, and of its topic. */
  public String name(Document document) {
    return prefix + document.name();
  }

  List<String> names() {
    return List.copyOf(expected.keySet());
  }

  long expectedCount() {
    return expected.values().stream().mapToLong(ExpectedDocuments::count).sum();
  }

  /** How many documents have been written, repeats included. Needs no refresh. */
  public long writes() {
    return search
        .http()
        .get("/" + prefix + "*/_stats/indexing?filter_path=_all.primaries")
        .at("/_all/primaries/indexing/index_total")
        .asLong();
  }

  /** How many documents match a query, after a refresh. */
  long count(Map<String, ?> query) {
    search.http().post("/" + prefix + "*/_refresh", null);
    return search
        .http()
        .post("/" + prefix + "*/_count", Map.of("query", query))
        .path("count")
        .asLong();
  }

  /** Throws unless the counts are right, and the values of an even sample. */
  public void checkSample() {
    check(Math.max(1, CHECKED_DOCUMENTS / expected.size()));
  }

  /** Throws unless every document is right. */
  public void checkAll() {
    check(Long.MAX_VALUE);
  }

  private void check(long documentsEach) {
    expected.forEach(
        (index, documents) -> new IndexCheck(search, index, documents).require(documentsEach));
  }

  void delete() {
    search.http().delete("/" + prefix + "*");
  }
}
