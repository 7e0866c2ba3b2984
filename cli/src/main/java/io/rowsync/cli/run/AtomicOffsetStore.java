package io.rowsync.cli.run;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.storage.Converter;
import org.apache.kafka.connect.storage.FileOffsetBackingStore;

/** Kafka's store overwrites its file in place, which a kill can cut short. Here that is a draft. */
final class AtomicOffsetStore extends FileOffsetBackingStore {
  private final Path file;
  private final Path draft;

  AtomicOffsetStore(Path file, Converter keyConverter) {
    super(keyConverter);
    this.file = file;
    this.draft = draftOf(file);
  }

  static Path draftOf(Path file) {
    return file.resolveSibling(file.getFileName() + ".draft");
  }

  @Override
  public synchronized void start() {
    try {
      Files.deleteIfExists(draft);
      if (Files.exists(file)) {
        Files.copy(file, draft);
      }
    } catch (IOException e) {
      throw new ConnectException("Cannot read " + file, e);
    }
    super.start();
  }

  @Override
  protected void save() {
    super.save();
    try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
      written.force(true);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new ConnectException("Cannot write " + file, e);
    }
  }
}
