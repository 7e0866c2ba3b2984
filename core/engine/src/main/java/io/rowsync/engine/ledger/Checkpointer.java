package io.rowsync.engine.ledger;

import io.rowsync.storage.CacheStore;
import java.util.List;

/**
 * Commits a task's ledgers together with what they account for, between two rounds. The store may
 * also save by itself in the middle of one; the checkpoints are in no such version.
 */
public final class Checkpointer {
  private static final long EVERY_MILLIS = 10_000;

  /** During a load, listing the records in flight each time would cost more than it can save. */
  private static final int MOST_IN_FLIGHT = 1000;

  private final LedgerStore store;
  private final List<TopicTail> tails;
  private long dueAt = Long.MIN_VALUE;
  private long savedChanges;

  /** Drops whatever the store holds of other ledgers. */
  public Checkpointer(LedgerStore store, List<TopicTail> tails) {
    this.store = store;
    this.tails = tails;
    store.drop(name -> tails.stream().noneMatch(tail -> tail.ledger().isOwn(name)));
  }

  public void saveIfDue(long now) {
    CacheStore file = store.file();
    boolean isTime = now >= dueAt;
    if (isTime) {
      dueAt = now + EVERY_MILLIS;
    }
    if ((file.needsCommit() || (isTime && changes() != savedChanges))
        && tails.stream().mapToInt(tail -> tail.ledger().inFlight().size()).sum() <= MOST_IN_FLIGHT
        && file.canBeKept()) {
      savedChanges = changes();
      tails.forEach(TopicTail::save);
      file.commit();
      tails.forEach(TopicTail::unsave);
    }
  }

  public void saveAndClose() {
    if (store.file().canBeKept()) {
      store.pinned(
          () -> {
            tails.forEach(TopicTail::save);
            return true;
          });
      store.file().commitAndClose();
    }
  }

  private long changes() {
    return tails.stream().mapToLong(TopicTail::changes).sum();
  }
}
