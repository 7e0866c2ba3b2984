package io.rowsync.cli.render;

import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.cli.files.FileArguments;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.connect.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code rowsync render}. */
@Command(
    name = "render",
    description = {
      "Prints the connectors' JSON, to POST to Connect.",
      "Each connector takes one line. SQL files are read in, and placeholders stay as they are."
    },
    footer =
        "%nExample: rowsync render shop.yaml --only shop-sink | curl --json @- connect:8083/connectors")
public final class RenderCommand implements Runnable {
  @Mixin FileArguments files = new FileArguments();

  @Option(names = "--only", paramLabel = "CONNECTOR", description = "Only this connector.")
  @Nullable String only;

  @Override
  public void run() {
    List<ConnectorFile> all = files.read().all();
    List<String> names = all.stream().map(ConnectorFile::name).toList();
    if (only != null && !names.contains(only)) {
      throw Failure.badInput(
          "No connector is called " + only + ". These are: " + String.join(", ", names) + ".");
    }
    all.stream()
        .filter(file -> only == null || file.name().equals(only))
        .forEach(file -> System.out.println(Json.write(file.raw())));
  }
}
