package io.rowsync.cli.spill;

import io.rowsync.storage.Spool;
import io.rowsync.storage.TempFolder;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Any number of items, dealt into the parts of a {@link Spool} by their id. One part at a time fits
 * in memory, and every spill has an id in the same part. Not thread-safe.
 */
public final class Spill<T extends Spill.Item> implements AutoCloseable {
  public static final int PARTS = 1 << 10;

  /** Something that is known about an id. */
  public interface Item {
    String id();

    Object[] toRecord();
  }

  private final Function<Object[], T> fromRecord;
  private final Spool spool = new Spool(TempFolder.ofCommand());
  private long size;

  public Spill(Function<Object[], T> fromRecord) {
    this.fromRecord = fromRecord;
  }

  public long size() {
    return size;
  }

  public static int partOf(String id) {
    // The multiplier spreads ids that differ only in their last digits.
    return (id.hashCode() * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(PARTS - 1);
  }

  public void add(T item) {
    spool.add(partOf(item.id()), item.toRecord());
    size++;
  }

  public void read(int part, Consumer<T> visitor) {
    spool.read(part).forEachRemaining(record -> visitor.accept(fromRecord.apply(record)));
  }

  @Override
  public void close() {
    spool.close();
  }
}
