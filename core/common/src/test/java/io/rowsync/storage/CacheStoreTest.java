package io.rowsync.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.h2.mvstore.type.ByteArrayDataType;
import org.h2.mvstore.type.LongDataType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheStoreTest {
  private static final String FIX = ". Set ledger.dir to a writable folder with enough room.";

  @TempDir Path folder;

  @Test
  void aFolderThatCannotBeMadeIsNamedAtOnce() throws IOException {
    Path belowAFile = Files.createFile(folder.resolve("file")).resolve("cache");

    assertThatThrownBy(() -> new CacheStore(TempFolder.ofSource(belowAFile), 1))
        .hasMessageStartingWith("Cannot write in " + belowAFile)
        .hasMessageEndingWith(FIX);
  }

  @Test
  void aSmallFolderServesUpToTheBudgetAndIsNamedPastIt() throws Exception {
    assertThat(fillWithFilesOfAtMost(64 << 10))
        .containsExactly("6 MB fit", "Cannot write in " + folder + " (File too large)" + FIX);
  }

  @Test
  void aFullFolderIsNamedAtOnce() throws Exception {
    assertThat(fillWithFilesOfAtMost(0))
        .containsExactly("Cannot write in " + folder + " (File too large)" + FIX);
    assertThat(folder).isEmptyDirectory();
  }

  /** A limit on the size of files fails a write as a full disk does, and needs no root. */
  private List<String> fillWithFilesOfAtMost(int bytes) throws IOException {
    var command =
        new ProcessBuilder(
            "sh",
            "-c",
            "ulimit -f " + bytes / 512 + " && exec \"$@\"",
            "sh",
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:-UsePerfData",
            "-cp",
            System.getProperty("java.class.path"),
            Filler.class.getName(),
            folder.toString());
    command.environment().put("LC_ALL", "C");
    try (var output = command.redirectError(Redirect.DISCARD).start().inputReader()) {
      return output.lines().toList();
    }
  }

  /** Puts 6 MB and then 60 MB into a store with a budget of 8 MB. */
  static final class Filler {
    public static void main(String[] args) {
      try (CacheStore store = new CacheStore(TempFolder.ofSource(Path.of(args[0])), 8)) {
        var map = store.map("m", LongDataType.INSTANCE, ByteArrayDataType.INSTANCE);
        for (int megabytes : List.of(6, 60)) {
          store.pinned(() -> fillIgnoringErrors(map, megabytes));
          System.out.println(megabytes + " MB fit");
        }
      } catch (UncheckedIOException e) {
        System.out.println(e.getMessage());
      }
    }

    private static boolean fillIgnoringErrors(Map<Long, byte[]> map, int megabytes) {
      try {
        LongStream.range(0, megabytes * 1000L).forEach(key -> map.put(key, new byte[1000]));
        return true;
      } catch (RuntimeException e) {
        return false;
      }
    }
  }
}
