package io.rowsync.cli.connect;

import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The mixin that names the state folder of {@code rowsync run}. */
public final class StateOption {
  @Option(
      names = "--state",
      paramLabel = "FOLDER",
      description = "The state folder of 'rowsync run'. The default is .rowsync.")
  Path folder = Path.of(".rowsync");

  public Path folder() {
    return folder;
  }

  /** The run that is using the folder now, if any. */
  public Optional<LocalRun> findRun() {
    return LocalRun.find(folder);
  }
}
