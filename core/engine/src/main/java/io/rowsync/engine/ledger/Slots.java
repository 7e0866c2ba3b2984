package io.rowsync.engine.ledger;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.BitSet;

/** The small numbers by which a walk ticks off the ids of one definition. */
final class Slots {
  private static final int PER_BLOCK = 1 << 14;

  private final LedgerStore store;
  private final String name;
  private final BitSet used = new BitSet();
  private final BitSet changedBlocks = new BitSet();
  private int lowestFree;
  private long count;

  Slots(LedgerStore store, String name) {
    this.store = store;
    this.name = name;
  }

  int take() {
    int slot = used.nextClearBit(lowestFree);
    used.set(slot);
    lowestFree = slot + 1;
    changedBlocks.set(slot / PER_BLOCK);
    count++;
    return slot;
  }

  void release(int slot) {
    used.clear(slot);
    lowestFree = Math.min(lowestFree, slot);
    changedBlocks.set(slot / PER_BLOCK);
    count--;
  }

  long count() {
    return count;
  }

  boolean hasOthersThan(BitSet ticked) {
    BitSet others = (BitSet) used.clone();
    others.andNot(ticked);
    return !others.isEmpty();
  }

  void save() {
    changedBlocks.stream()
        .forEach(
            block ->
                store.save(
                    name,
                    "slots " + block,
                    used.get(block * PER_BLOCK, (block + 1) * PER_BLOCK).toByteArray()));
    changedBlocks.clear();
  }

  /** Slots are taken from the lowest, so the blocks have no gap. */
  void restore() {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    byte[] block;
    for (int i = 0; (block = store.load(name, "slots " + i, byte[].class)) != null; i++) {
      all.writeBytes(Arrays.copyOf(block, PER_BLOCK / Byte.SIZE));
    }
    used.or(BitSet.valueOf(all.toByteArray()));
    count = used.cardinality();
  }
}
