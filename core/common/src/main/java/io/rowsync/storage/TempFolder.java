package io.rowsync.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;

/**
 * A folder for temporary files.
 *
 * @param setting what a user sets to choose another
 */
public record TempFolder(Path path, String setting) {
  public static TempFolder ofSource(Path path) {
    return new TempFolder(path, "ledger.dir");
  }

  public static TempFolder ofCommand() {
    return new TempFolder(
        Path.of(System.getProperty("java.io.tmpdir")), "-Djava.io.tmpdir in ROWSYNC_JAVA_OPTS");
  }

  /** Names the folder, the system's reason and the fix. */
  UncheckedIOException failure(IOException cause) {
    String reason =
        cause instanceof FileSystemException file ? file.getReason() : cause.getMessage();
    return new UncheckedIOException(
        "Cannot write in %s%s. Set %s to a writable folder with enough room."
            .formatted(path, reason == null ? "" : " (" + reason + ")", setting),
        cause);
  }
}
