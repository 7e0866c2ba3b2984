package io.rowsync.engine.ledger;

import java.util.Set;
import java.util.TreeSet;

/**
 * Takes records that other epochs wrote into a ledger.
 *
 * <p>The index keeps an id's highest version, while compaction keeps its latest record. Wherever
 * the two may differ, the id is marked unconfirmed, to be sent again above both.
 */
final class Replay {
  private Replay() {}

  /** A record is believed if the offsets vouch for it. */
  static void apply(Ledger ledger, Entry entry, boolean believed) {
    Sent held = ledger.held(entry.id());
    boolean newest = held == null || entry.version() > held.version();
    Set<String> strays = ledger.strayRoutings(entry.id());
    if (held != null && (!strays.isEmpty() || !held.routing().equals(entry.routing()))) {
      applyAcrossRoutings(ledger, entry, believed, held, newest);
    } else if (newest) {
      ledger.put(entry, believed ? entry.hash() : Sent.UNCONFIRMED, held);
    } else if (held != null && !believed) {
      ledger.put(entry.with(held.version(), entry.routing()), Sent.UNCONFIRMED, held);
    } else {
      return;
    }
    ledger.doubt(entry.id(), held);
    // Also for a delete: the row may be back, as it was.
    ledger.hashes(ledger.owner(entry.document())).put(entry.key(), RowHashes.UNHASHED);
  }

  /** Each routing of an id is a key of its own in the topic, and needs a delete of its own. */
  private static void applyAcrossRoutings(
      Ledger ledger, Entry entry, boolean believed, Sent held, boolean newest) {
    Set<String> routings = held.isLive() ? ledger.routings(entry.id(), held) : new TreeSet<>();
    boolean deletes = believed && entry.isDelete();
    if (deletes && !newest && !ledger.strayRoutings(entry.id()).contains(entry.routing())) {
      return;
    }
    if (deletes) {
      routings.remove(entry.routing());
    } else {
      routings.add(entry.routing());
    }
    boolean settled = believed && newest && routings.size() == (deletes ? 0 : 1);
    String routing = routings.isEmpty() || !deletes ? entry.routing() : routings.iterator().next();
    routings.remove(routing);
    ledger.setStrayRoutings(entry.id(), routings);
    ledger.put(
        entry.with(Math.max(entry.version(), held.version()), routing),
        settled ? entry.hash() : Sent.UNCONFIRMED,
        held);
  }
}
