package io.rowsync.storage;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.WriteBuffer;
import org.h2.mvstore.type.ByteArrayDataType;
import org.h2.mvstore.type.LongDataType;
import org.h2.mvstore.type.ObjectDataType;
import org.jspecify.annotations.Nullable;

/**
 * Any number of records, in numbered parts that each keep their order. A record is an array of
 * strings, numbers, booleans, byte arrays, nulls and such arrays. Not thread-safe.
 */
public final class Spool implements AutoCloseable {
  private static final int MEMORY_MEGABYTES = 2;

  /** Records are stored in blocks, since a map's entry costs far more than a small record. */
  private static final int BLOCK_BYTES = 4096;

  private static final class Part {
    final List<Long> blocks = new ArrayList<>();
    final ByteBuffer newest = ByteBuffer.allocate(BLOCK_BYTES);
  }

  private record Blocks(CacheStore store, MVMap<Long, byte[]> map) {}

  private final TempFolder folder;
  private final Map<Integer, Part> parts = new HashMap<>();
  private final ObjectDataType format = new ObjectDataType();
  private final WriteBuffer encoded = new WriteBuffer(BLOCK_BYTES);
  private @Nullable Blocks blocks;

  /** The folder is not needed until a part has filled a block. */
  public Spool(TempFolder folder) {
    this.folder = folder;
  }

  /** Fails at once if the folder cannot be written. */
  public static Spool opened(TempFolder folder) {
    Spool spool = new Spool(folder);
    spool.blocks = spool.open();
    return spool;
  }

  public void add(int number, @Nullable Object[] record) {
    Part part = parts.computeIfAbsent(number, absent -> new Part());
    // For an array of any other class, the format would write that class's name each time.
    format.write(encoded.clear(), Arrays.copyOf(record, record.length, Object[].class));
    ByteBuffer bytes = encoded.getBuffer().flip();
    if (bytes.remaining() > part.newest.remaining() && part.newest.position() > 0) {
      save(part, part.newest.flip());
      part.newest.clear();
    }
    if (bytes.remaining() > BLOCK_BYTES) {
      save(part, bytes);
    } else {
      part.newest.put(bytes);
    }
  }

  /** Reads a part, block by block, once all of it has been added. */
  public Iterator<Object[]> read(int number) {
    Part part = parts.get(number);
    if (part == null) {
      return Collections.emptyIterator();
    }
    Stream<ByteBuffer> saved = part.blocks.stream().map(this::load);
    return Stream.concat(saved, Stream.of(part.newest.duplicate().flip()))
        .flatMap(this::records)
        .iterator();
  }

  @Override
  public void close() {
    if (blocks != null) {
      blocks.store.close();
    }
  }

  private Blocks open() {
    CacheStore store = new CacheStore(folder, MEMORY_MEGABYTES);
    return new Blocks(
        store, store.map("blocks", LongDataType.INSTANCE, ByteArrayDataType.INSTANCE));
  }

  private void save(Part part, ByteBuffer bytes) {
    Blocks saved = blocks != null ? blocks : open();
    blocks = saved;
    long key = saved.map.sizeAsLong();
    byte[] block = new byte[bytes.remaining()];
    bytes.get(block);
    saved.store.pinned(() -> saved.map.put(key, block));
    part.blocks.add(key);
  }

  private ByteBuffer load(long key) {
    Blocks saved = requireNonNull(blocks);
    return ByteBuffer.wrap(saved.store.pinned(() -> saved.map.get(key)));
  }

  private Stream<Object[]> records(ByteBuffer block) {
    Stream.Builder<Object[]> records = Stream.builder();
    while (block.hasRemaining()) {
      records.add((Object[]) format.read(block));
    }
    return records.build();
  }
}
