package io.rowsync.engine.ledger;

import io.rowsync.storage.TempFolder;
import io.rowsync.storage.TempStore;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.WriteBuffer;
import org.h2.mvstore.type.BasicDataType;

/**
 * Holds a task's ledgers: in memory up to a budget, and past it in a file. The file is only a cache
 * of the topics, and no later start reads it.
 */
public final class LedgerStore implements AutoCloseable {
  private final TempStore store;

  public LedgerStore(Path directory, int memoryMegabytes) {
    store = new TempStore(TempFolder.ofSource(directory), memoryMegabytes);
  }

  MVMap<String, Sent> entries(String topic) {
    return store.map("ids " + topic, new IdType(), new SentType());
  }

  MVMap<String, String> idsByKey(String topic) {
    return store.map("keys " + topic, new TextType(), new TextType());
  }

  /** All work on a ledger belongs in here. See {@link TempStore#pinned}. */
  public <T> T pinned(Supplier<T> work) {
    return store.pinned(work);
  }

  long fileBytes() {
    return store.fileBytes();
  }

  @Override
  public void close() {
    store.close();
  }

  /** With estimates, a page never gives back what a removed entry took, and the budget leaks. */
  private abstract static class ExactType<T> extends BasicDataType<T> {
    @Override
    public boolean isMemoryEstimationAllowed() {
      return false;
    }
  }

  /** Shorter ids first, so that a walk over integer keys runs through the file in order. */
  private static final class IdType extends TextType {
    @Override
    public int compare(String a, String b) {
      return a.length() == b.length() ? a.compareTo(b) : a.length() - b.length();
    }
  }

  private static class TextType extends ExactType<String> {
    @Override
    public int compare(String a, String b) {
      return a.compareTo(b);
    }

    @Override
    public int getMemory(String text) {
      return text.isEmpty() ? 0 : 48 + text.length();
    }

    @Override
    public void write(WriteBuffer buffer, String text) {
      writeText(buffer, text);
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

  private static final class SentType extends ExactType<Sent> {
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
