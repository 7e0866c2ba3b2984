package io.rowsync.bench.chaos;

import static java.util.Objects.requireNonNull;

import io.rowsync.connect.ServerException;
import io.rowsync.stack.SearchClient;
import java.util.IdentityHashMap;

/**
 * Deletes indices and restores older copies of them, as an operator might, under a running sink.
 */
final class IndexFaults {
  private static final int RESTORE_ATTEMPTS = 20;

  private final SearchClient search;
  private final Shop shop;
  private final IdentityHashMap<DataFault, String> snapshots = new IdentityHashMap<>();
  private int recreatedFirst;

  IndexFaults(SearchClient search, Shop shop) {
    this.search = search;
    this.shop = shop;
  }

  /** Takes the snapshots that the round will restore. */
  void prepare(Round round) {
    for (DataFault fault : round.dataFaults()) {
      if (fault.kind().needsSnapshot()) {
        snapshots.put(fault, search.snapshot(index(fault)));
      }
    }
  }

  void delete(DataFault fault) {
    search.deleteIndex(index(fault));
  }

  void deleteAndRestore(DataFault fault) throws InterruptedException {
    delete(fault);
    Thread.sleep(fault.pause().toMillis());
    if (!restore(fault)) {
      recreatedFirst++;
      delete(fault);
      if (!restore(fault)) {
        closeAndRestore(fault);
      }
    }
  }

  void closeAndRestore(DataFault fault) throws InterruptedException {
    // An index whose shards are still starting may stay open.
    for (int attempt = 0; attempt < RESTORE_ATTEMPTS; attempt++) {
      // Another fault of the round may have deleted it.
      search.http().post("/" + index(fault) + "/_close?ignore_unavailable=true", null);
      Thread.sleep(fault.pause().toMillis());
      if (restore(fault)) {
        return;
      }
    }
    throw new ServerException("Index " + index(fault) + " does not stay closed for a restore.");
  }

  /** How often the sink had made a deleted index again before it could be restored. */
  int recreatedFirst() {
    return recreatedFirst;
  }

  /** False if an open index is in the way. */
  private boolean restore(DataFault fault) {
    try {
      search.restore(requireNonNull(snapshots.get(fault)));
      return true;
    } catch (ServerException e) {
      if (String.valueOf(e.getMessage()).contains("open index with same name")) {
        return false;
      }
      throw e;
    }
  }

  private String index(DataFault fault) {
    return shop.index(fault.indices().get(0));
  }
}
