package io.rowsync.storage;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds a place for a file that a later process opens again, in a folder that others may share. */
public final class KeptFile {
  /** A file that nobody has written for so long is deleted. */
  public static final Duration LIFETIME = Duration.ofDays(8);

  private static final Logger log = LoggerFactory.getLogger(KeptFile.class);

  /** In a smaller folder, the file is written only once the heap is full. */
  private static final long LEAST_FREE_BYTES = 256 << 20;

  private KeptFile() {}

  /**
   * A path in a folder of this user's alone; empty if there can be none.
   *
   * @param probe a file that this process has just made in the shared folder
   */
  static Optional<Path> beside(Path probe, String name) {
    try {
      UserPrincipal user = Files.getOwner(probe);
      Path folder = probe.resolveSibling("rowsync-" + user.getName().replaceAll("\\W", "_"));
      if (!Files.exists(folder, LinkOption.NOFOLLOW_LINKS) && hasRoom(probe)) {
        Files.createDirectories(folder);
      }
      if (!Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
          || !Files.getOwner(folder).equals(user)) {
        return Optional.empty();
      }
      if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
      }
      deleteOld(folder);
      return Optional.of(folder.resolve(name));
    } catch (IOException e) {
      log.debug("Cannot keep a file beside {}", probe, e);
      return Optional.empty();
    }
  }

  static boolean hasRoom(Path file) {
    return file.toFile().getUsableSpace() >= LEAST_FREE_BYTES;
  }

  private static void deleteOld(Path folder) throws IOException {
    long oldest = System.currentTimeMillis() - LIFETIME.toMillis();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.db")) {
      for (Path file : files) {
        long writtenAt = file.toFile().lastModified();
        if (writtenAt > 0 && writtenAt < oldest) {
          Files.deleteIfExists(file);
        }
      }
    }
  }
}
