package io.rowsync.e2e.verify;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Http;
import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.Pipeline;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Runs {@code rowsync verify} on a pipeline's files, and edits its index by hand. */
final class Checker {
  final Cli cli;
  final String index;
  ConnectorConfig source;
  ConnectorConfig sink;
  private final Pipeline pipeline;

  /** The index is the one called item. */
  Checker(Pipeline pipeline, Path folder) {
    this.pipeline = pipeline;
    cli = new Cli(folder);
    index = pipeline.index("item");
    source = pipeline.source();
    sink = pipeline.sink();
  }

  /** Replaces the source's tables by queries that all go to the index. */
  void define(Map<String, String> queries) {
    source =
        source
            .without("table.include.list")
            .with("documents", queries.keySet().stream().sorted().collect(Collectors.joining(",")));
    queries.forEach(
        (name, query) ->
            source =
                source
                    .with("documents." + name + ".query", query)
                    .with("documents." + name + ".topic", "item"));
  }

  String[] arguments(String... options) {
    var all = new ArrayList<>(List.of("verify", cli.write(source), cli.write(sink)));
    all.addAll(List.of(options));
    if (!all.contains("--wait")) {
      all.addAll(List.of("--wait", "0"));
    }
    return all.toArray(String[]::new);
  }

  Cli.Result run(String... options) {
    return cli.run(arguments(options));
  }

  /** The lines of a run that must exit with this code, without the index's name. */
  List<String> findings(int exitCode, String... options) {
    Cli.Result result = run(options);
    assertThat(result.exitCode()).as("%s", result).isEqualTo(exitCode);
    return result.out().replace("\t" + index + "\t", " ").replace('\t', ' ').lines().toList();
  }

  Http http() {
    return pipeline.search().http();
  }

  /** The id may be followed by parameters. */
  void put(String id, String json) {
    http().put("/" + index + "/_doc/" + id, json);
  }

  void delete(String id) {
    http().delete("/" + index + "/_doc/" + id);
  }

  /** A field of every document, as text by id. */
  Map<String, String> values(String field) {
    Map<String, JsonNode> documents = pipeline.search().documents(index);
    return documents.keySet().stream()
        .collect(Collectors.toMap(id -> id, id -> documents.get(id).path(field).asText()));
  }
}
