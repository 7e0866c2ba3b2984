package io.rowsync.stack;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.rowsync.connect.Unchecked;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Installed servers, shared by every stack of this user. An entry is whole or absent. */
final class Cache {
  interface Installer {
    void installInto(Path folder) throws IOException;
  }

  /** Changes whenever the layout of an entry does. */
  private static final String LAYOUT = "v1";

  // A file lock keeps other processes out, but not other threads.
  private static final Map<String, Object> THREAD_LOCKS = new ConcurrentHashMap<>();

  private Cache() {}

  /** The entry's folder, which is filled first if need be. */
  static Path entry(String name, String description, Installer installer) {
    Path entry = root().resolve(name);
    synchronized (THREAD_LOCKS.computeIfAbsent(name, unused -> new Object())) {
      Unchecked.run(
          "install " + description,
          () -> {
            Files.createDirectories(root());
            try (var lock = FileChannel.open(root().resolve(name + ".lock"), CREATE, WRITE)) {
              lock.lock();
              if (!Files.exists(entry)) {
                System.err.println("Installing " + description + " into " + entry);
                Path partial = root().resolve(name + ".partial");
                Host.delete(partial);
                installer.installInto(Files.createDirectory(partial));
                Files.move(partial, entry);
              }
            }
          });
    }
    return entry;
  }

  private static Path root() {
    Map<String, String> env = System.getenv();
    String home = env.getOrDefault("HOME", System.getProperty("user.home"));
    String caches = env.getOrDefault("XDG_CACHE_HOME", home + "/.cache");
    String root = env.getOrDefault("ROWSYNC_CACHE", caches + "/rowsync");
    return Path.of(root, LAYOUT + "-" + System.getProperty("os.arch")).toAbsolutePath();
  }
}
