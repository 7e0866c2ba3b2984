package io.rowsync.cli.verify;

import io.rowsync.cli.terminal.Failure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.WriteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Any number of items, dealt into parts by their id and kept in a temporary file. One part at a
 * time fits in memory, and every spill has an id in the same part. Not thread-safe.
 */
final class Spill<T extends Spill.Item> implements AutoCloseable {
  static final int PARTS = 1 << 10;
  private static final int CHUNK_BYTES = 4096;

  /** Something that is known about an id. */
  interface Item {
    String id();

    void writeTo(WriteBuffer out);
  }

  private record Chunk(long position, int length) {}

  private static final class Part {
    final List<Chunk> chunks = new ArrayList<>();
    final ByteBuffer newest = ByteBuffer.allocate(CHUNK_BYTES);
  }

  private final Function<ByteBuffer, T> reader;
  private final @Nullable Part[] parts = new Part[PARTS];
  private final WriteBuffer scratch = new WriteBuffer(CHUNK_BYTES);
  private @Nullable FileChannel file;
  private long fileBytes;
  private long size;

  Spill(Function<ByteBuffer, T> reader) {
    this.reader = reader;
  }

  long size() {
    return size;
  }

  static int partOf(String id) {
    // The multiplier spreads ids that differ only in their last digits.
    return (id.hashCode() * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(PARTS - 1);
  }

  void add(T item) {
    int number = partOf(item.id());
    Part part = parts[number];
    if (part == null) {
      part = new Part();
      parts[number] = part;
    }
    item.writeTo(scratch.clear());
    ByteBuffer bytes = scratch.getBuffer().flip();
    if (bytes.remaining() > part.newest.remaining()) {
      part.chunks.add(store(part.newest.flip()));
      part.newest.clear();
    }
    if (bytes.remaining() > CHUNK_BYTES) {
      part.chunks.add(store(bytes));
    } else {
      part.newest.put(bytes);
    }
    size++;
  }

  void read(int number, Consumer<T> visitor) {
    Part part = parts[number];
    if (part != null) {
      part.chunks.forEach(chunk -> visit(load(chunk), visitor));
      visit(part.newest.duplicate().flip(), visitor);
    }
  }

  static void putText(WriteBuffer out, String text) {
    out.putVarInt(text.length()).putStringData(text, text.length());
  }

  static String text(ByteBuffer in) {
    int length = DataUtils.readVarInt(in);
    return length == 0 ? "" : DataUtils.readString(in, length);
  }

  private void visit(ByteBuffer items, Consumer<T> visitor) {
    while (items.hasRemaining()) {
      visitor.accept(reader.apply(items));
    }
  }

  private Chunk store(ByteBuffer bytes) {
    Chunk chunk = new Chunk(fileBytes, bytes.remaining());
    try {
      while (bytes.hasRemaining()) {
        fileBytes += file().write(bytes, fileBytes);
      }
    } catch (IOException e) {
      throw Failure.of("Cannot write in " + System.getProperty("java.io.tmpdir"), e);
    }
    return chunk;
  }

  private ByteBuffer load(Chunk chunk) {
    ByteBuffer bytes = ByteBuffer.allocate(chunk.length());
    try {
      DataUtils.readFully(file(), chunk.position(), bytes);
    } catch (IOException e) {
      throw Failure.of("Cannot read a temporary file", e);
    }
    return bytes;
  }

  /** Where open files can be unlinked, this one is at once, so a kill leaves nothing behind. */
  private FileChannel file() throws IOException {
    if (file == null) {
      file =
          FileChannel.open(
              Files.createTempFile("rowsync-verify-", ""),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    }
    return file;
  }

  @Override
  public void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw Failure.of("Cannot close a temporary file", e);
    }
  }
}
