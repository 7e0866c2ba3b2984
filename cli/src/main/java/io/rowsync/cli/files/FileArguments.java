package io.rowsync.cli.files;

import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Parameters;

/** The mixin of a command that takes connector files. */
public final class FileArguments {
  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "A pipeline's YAML file, a connector's JSON file, or a folder of them.")
  List<Path> paths = List.of();

  public ConnectorFiles read() {
    return ConnectorFiles.read(paths);
  }
}
