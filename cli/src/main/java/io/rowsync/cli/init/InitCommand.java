package io.rowsync.cli.init;

import io.rowsync.cli.generate.OutputOptions;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Writes a first pipeline for a database. */
@Command(
    name = "init",
    header = "Writes a pipeline file for a database's tables.",
    description = {
      "Each table becomes a document, with the rows that are linked to it nested inside.",
      "The password is read from DB_PASSWORD, or asked for. No file holds it."
    },
    footer = {
      "",
      "Example:",
      "  DB_PASSWORD=secret rowsync init jdbc:mysql://localhost/shop product \\",
      "      --user shop --elasticsearch http://localhost:9200"
    })
public final class InitCommand implements Runnable {
  @Parameters(index = "0", paramLabel = "URL", description = "The database's JDBC URL.")
  String url = "";

  @Parameters(
      index = "1..*",
      paramLabel = "TABLE",
      split = ",",
      description =
          "The tables to search. Default: all that have a key and are not part of another.")
  List<String> tables = new ArrayList<>();

  @Option(
      names = "--schema",
      paramLabel = "NAME",
      description = "The tables' schema; on MySQL and MariaDB, their database. Default: the URL's.")
  String schema = "";

  @Option(names = "--user", paramLabel = "NAME", description = "The database user.")
  String user = "";

  @Option(
      names = "--elasticsearch",
      paramLabel = "URL",
      split = ",",
      description = "Its nodes. Default: http://localhost:9200.")
  List<String> elasticsearch = List.of("http://localhost:9200");

  @Option(
      names = "--elasticsearch-user",
      paramLabel = "NAME",
      description = "Its user, whose password the sink takes from ES_PASSWORD.")
  String elasticsearchUser = "";

  @Option(names = "--flat", description = "Nest nothing.")
  boolean flat;

  @Mixin OutputOptions output = new OutputOptions();

  @Override
  public void run() {
    new Init(this).run();
  }
}
