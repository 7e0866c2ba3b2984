package io.rowsync.cli.export;

import io.rowsync.elasticsearch.search.Search;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code rowsync export}. */
@Command(
    name = "export",
    description = "Writes an index's documents to standard output, as JSON lines or CSV.",
    sortOptions = false)
public final class ExportCommand implements Callable<Integer> {
  enum Format {
    JSONL,
    CSV
  }

  @Option(
      names = "--index",
      required = true,
      paramLabel = "NAME",
      description = "An index, alias, data stream or pattern.")
  String index = "";

  @Option(
      names = "--search",
      paramLabel = "JSON",
      description = "The body of a search, such as {\"query\": ...}. May be repeated.")
  List<String> searches = new ArrayList<>();

  @Option(
      names = "--search-file",
      paramLabel = "FILE",
      description = "A file with one search, or an array of them.")
  List<Path> searchFiles = new ArrayList<>();

  @Option(
      names = "--columns",
      split = ",",
      paramLabel = "NAME",
      description = "Fields in their order: paths, _id, _index, _routing, _version, or * for all.")
  List<String> columns = new ArrayList<>();

  @Option(names = "--format", paramLabel = "FORMAT", description = "jsonl (the default) or csv.")
  Format format = Format.JSONL;

  @Option(
      names = "--search-type",
      paramLabel = "TYPE",
      description = "query_then_fetch (the default) or dfs_query_then_fetch.")
  Search.Type searchType = Search.Type.QUERY_THEN_FETCH;

  @Option(
      names = "--slices",
      paramLabel = "N",
      description = "Requests side by side. The default is ${DEFAULT-VALUE}.")
  int slices = 1;

  @Option(
      names = "--page-size",
      paramLabel = "N",
      description = "The most documents in a request. The default is ${DEFAULT-VALUE}.")
  int pageSize = 10_000;

  @Option(
      names = "--keep-alive",
      paramLabel = "SECONDS",
      description = "How long the output may stall. The default is ${DEFAULT-VALUE}.")
  int keepAlive = 300;

  @Mixin ClusterOptions cluster = new ClusterOptions();

  @Override
  public Integer call() throws InterruptedException {
    return new Export(this).run();
  }
}
