package io.rowsync.source.ledger;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.kafka.connect.errors.ConnectException;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.WriteBuffer;
import org.h2.mvstore.type.BasicDataType;
import org.h2.mvstore.type.StringDataType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds a task's ledgers: in memory up to a budget, and past it in a file. The file is only a cache
 * of the topics, and no later start reads it.
 */
public final class LedgerStore implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(LedgerStore.class);
  private static final int KEYS_PER_PAGE = 128;
  private static final int LEAST_LIVE_PERCENT = 20;

  private final MVStore store;
  private final Path file;

  public LedgerStore(Path directory, int memoryMegabytes) {
    try {
      file = Files.createTempFile(Files.createDirectories(directory), "rowsync-ledger-", ".db");
    } catch (IOException e) {
      throw new ConnectException(
          "Cannot write in " + directory + ". Set ledger.dir to a writable folder.", e);
    }
    int half = Math.max(1, memoryMegabytes / 2);
    store =
        new MVStore.Builder()
            .fileName(file.toString())
            // No threads: with old versions overwritten at once, the store's housekeeper can free
            // a chunk that its writer still needs. It saves on ours when its buffer is full.
            .autoCommitDisabled()
            .cacheSize(half)
            .cacheConcurrency(1)
            // The store counts this in disk bytes, which take about twenty times that on the heap.
            .autoCommitBufferSize(half * 1024 / 20)
            .keysPerPage(KEYS_PER_PAGE)
            .open();
    // Nothing is ever recovered from the file, so old versions are overwritten at once.
    store.setRetentionTime(0);
    store.setVersionsToKeep(0);
    // Where open files can be unlinked, even a killed worker then leaves nothing behind.
    deleteFile();
  }

  MVMap<String, Sent> entries(String topic) {
    return store.openMap(
        "ids " + topic,
        new MVMap.Builder<String, Sent>().keyType(new IdType()).valueType(new SentType()));
  }

  MVMap<String, String> idsByKey(String topic) {
    return store.openMap(
        "keys " + topic,
        new MVMap.Builder<String, String>()
            .keyType(StringDataType.INSTANCE)
            .valueType(StringDataType.INSTANCE));
  }

  /** Keeps the pages that the work reads from being overwritten, and then reclaims space. */
  public <T> T pinned(Supplier<T> work) {
    MVStore.TxCounter usage = store.registerVersionUsage();
    try {
      T result = work.get();
      compact(store.getCurrentVersion() - usage.version);
      return result;
    } finally {
      store.deregisterVersionUsage(usage);
    }
  }

  long fileBytes() {
    return store.getFileStore().size();
  }

  /** Moves about as much as was saved, which keeps up with the waste and bounds the delay. */
  private void compact(long saves) {
    for (long i = 0; i < saves; i++) {
      if (!store.compact(LEAST_LIVE_PERCENT, store.getAutoCommitMemory())) {
        return;
      }
    }
  }

  @Override
  public void close() {
    store.closeImmediately();
    deleteFile();
  }

  private void deleteFile() {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      log.debug("Cannot delete {} yet", file, e);
    }
  }

  /** Shorter ids first, so that a walk over integer keys runs through the file in order. */
  private static final class IdType extends BasicDataType<String> {
    @Override
    public int compare(String a, String b) {
      return a.length() == b.length() ? a.compareTo(b) : a.length() - b.length();
    }

    @Override
    public int getMemory(String id) {
      return 48 + id.length();
    }

    @Override
    public void write(WriteBuffer buffer, String id) {
      writeText(buffer, id);
    }

    @Override
    public String read(ByteBuffer buffer) {
      return readText(buffer);
    }

    @Override
    public String[] createStorage(int size) {
      return new String[size];
    }
  }

  private static final class SentType extends BasicDataType<Sent> {
    @Override
    public int getMemory(Sent sent) {
      return 52 + 8 * (sent.otherKey().length() + sent.routing().length());
    }

    @Override
    public void write(WriteBuffer buffer, Sent sent) {
      buffer
          .putLong(sent.hash())
          .putLong(sent.version())
          .putVarInt(sent.owner())
          .putVarInt(sent.slot());
      writeText(buffer, sent.otherKey());
      writeText(buffer, sent.routing());
    }

    @Override
    public Sent read(ByteBuffer buffer) {
      return new Sent(
          buffer.getLong(),
          buffer.getLong(),
          DataUtils.readVarInt(buffer),
          DataUtils.readVarInt(buffer),
          readText(buffer),
          readText(buffer));
    }

    @Override
    public Sent[] createStorage(int size) {
      return new Sent[size];
    }
  }

  private static void writeText(WriteBuffer buffer, String text) {
    buffer.putVarInt(text.length()).putStringData(text, text.length());
  }

  private static String readText(ByteBuffer buffer) {
    int length = DataUtils.readVarInt(buffer);
    return length == 0 ? "" : DataUtils.readString(buffer, length);
  }
}
