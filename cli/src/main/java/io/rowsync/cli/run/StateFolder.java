package io.rowsync.cli.run;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.rowsync.cli.terminal.Failure;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;

/** What a run keeps for the next one. Only its user can enter it, and only one run can hold it. */
final class StateFolder implements Closeable {
  private static final String VERSION = "1";
  private static final String LOCK = "rowsync.lock";

  private final Path path;
  private final FileChannel lock;

  private StateFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  static StateFolder open(Path path) {
    if (path.toString().contains(",")) {
      throw Failure.badInput("Kafka takes no comma in the path that --state gives.");
    }
    try {
      Files.createDirectories(path);
      requireOurs(path);
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
      var folder = new StateFolder(path, FileChannel.open(path.resolve(LOCK), CREATE, WRITE));
      try {
        folder.claim();
      } catch (IOException | Failure e) {
        folder.close();
        throw e;
      }
      return folder;
    } catch (IOException e) {
      throw Failure.of("Cannot use " + path + " as the state folder", e);
    }
  }

  private static void requireOurs(Path path) throws IOException {
    try (Stream<Path> entries = Files.list(path)) {
      // The root of a volume has this folder from the start.
      if (entries.anyMatch(entry -> !entry.endsWith("lost+found"))
          && !Files.exists(path.resolve(LOCK))) {
        throw Failure.badInput(path + " holds other files. Give --state a folder of its own.");
      }
    }
  }

  private void claim() throws IOException {
    if (lock.tryLock() == null) {
      throw Failure.of(
          "Another 'rowsync run' is using " + path + ". Stop it, or give another --state.");
    }
    Path versionFile = path.resolve("version");
    String version = Files.exists(versionFile) ? Files.readString(versionFile).strip() : "";
    if (version.isEmpty()) {
      Files.writeString(path.resolve(".gitignore"), "*\n");
      Files.writeString(versionFile, VERSION + "\n");
    } else if (!version.equals(VERSION)) {
      throw Failure.of(
          "%s has format %s, and this Rowsync reads only %s.".formatted(path, version, VERSION));
    }
  }

  Path topics() {
    return path.resolve("kafka");
  }

  Path offsets() {
    return path.resolve("offsets");
  }

  Path ledgers() {
    return path.resolve("ledger").toAbsolutePath().normalize();
  }

  Path log() {
    return path.resolve("log");
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
