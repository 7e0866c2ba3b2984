package io.rowsync.bench.chaos;

import io.rowsync.stack.SearchClient;
import java.util.List;

/** Deals the data faults of a schedule, with what must be done rounds before and after them. */
final class DataFaults {
  /** The age of a restored snapshot, and how long refused rows stay as they are. */
  private static final int ROUNDS_APART = 2;

  /**
   * @param recreatedFirst how often the sink made a deleted index again before it was restored
   * @param audited documents that were found right before a fault could have covered them up
   */
  record Counts(RowFaults.Counts rows, int recreatedFirst, int audited) {}

  private final List<Round> rounds;
  private final Shop shop;
  private final IndexFaults indices;
  private final RowFaults rows;
  private int audited;

  DataFaults(Schedule schedule, SearchClient search, Shop shop, long seed) {
    this.shop = shop;
    rounds = schedule.rounds();
    indices = new IndexFaults(search, shop);
    rows = new RowFaults(search, shop, seed);
  }

  void takeFirstSnapshots() {
    rounds.stream().limit(ROUNDS_APART).forEach(indices::prepare);
  }

  /** Of the indices that the round's data faults will have written again. */
  Audit audit(Round round) {
    List<String> covered =
        round.dataFaults().stream().flatMap(fault -> fault.indices().stream()).distinct().toList();
    var audit = new Audit(() -> shop.compare(covered), rows::isRefused);
    audited += audit.compared();
    return audit;
  }

  /** Called with every server up, just before the round at this place in the schedule. */
  void before(int place) {
    if (place + ROUNDS_APART < rounds.size()) {
      indices.prepare(rounds.get(place + ROUNDS_APART));
    }
    if (place >= ROUNDS_APART
        && rounds.get(place - ROUNDS_APART).dataFaults().stream()
            .anyMatch(fault -> fault.kind() == DataFault.Kind.REFUSED_ROWS)) {
      rows.correct();
    }
  }

  void deal(DataFault fault) throws InterruptedException {
    switch (fault.kind()) {
      case DELETED_INDEX -> indices.delete(fault);
      case RESTORE_AFTER_DELETE -> indices.deleteAndRestore(fault);
      case RESTORE_AFTER_CLOSE -> indices.closeAndRestore(fault);
      case REFUSED_ROWS -> rows.refuse();
      case CHANGED_ROW_KEYS -> rows.changeRowKeys();
      case ALTERED_PRIMARY_KEY -> rows.alterPrimaryKey();
      case MOVED_ROWS -> rows.move(fault);
    }
  }

  /** Corrects the rows that are still refused. */
  Counts finish() {
    rows.correct();
    return new Counts(rows.counts(), indices.recreatedFirst(), audited);
  }
}
