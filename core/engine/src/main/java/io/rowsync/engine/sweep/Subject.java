package io.rowsync.engine.sweep;

import io.rowsync.database.Database;
import io.rowsync.documents.build.Document;
import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.engine.ledger.Ledger;
import io.rowsync.engine.ledger.RowHashes;
import io.rowsync.engine.scheduler.Step;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The definition that is compared with the database. */
public interface Subject {
  /**
   * The documents of a page.
   *
   * @param then takes the keys that could not be settled, once the others have been
   */
  record Reading(List<Document> documents, Consumer<Set<String>> then) {}

  DocumentBuilder builder();

  Ledger ledger();

  int owner();

  default RowHashes hashes() {
    return ledger().hashes(owner());
  }

  /** Reads a page, sends those that differ from the ledger, and ticks all of them off. */
  Step offer(Database.Work<Reading> reading, BitSet ticked, boolean mending);

  /** Builds a batch of the keys, with their hashes, and takes it from the queue. */
  Step rebuild(Deque<String> keys, boolean mending);

  /** Leaves the key to the backlog. The caller gets no further step before it is built. */
  void build(String key, boolean mending);

  /** Counts keys that were read outside {@link #offer} and {@link #rebuild}. */
  void countRead(int keys);

  /** The id may be gone, or wrong. */
  void suspect(Ledger.Line line);
}
