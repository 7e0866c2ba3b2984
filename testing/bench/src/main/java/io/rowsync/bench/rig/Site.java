package io.rowsync.bench.rig;

import io.rowsync.bench.data.Dataset;
import io.rowsync.stack.Database;
import java.util.Map;

/**
 * Where one run of a source reads and writes.
 *
 * @param prefix starts the names of the run's topics and indices
 */
public record Site(Dataset dataset, Database database, String broker, String prefix) {
  /** The keys that Rowsync's source, its Enrich and Confluent's source have in common. */
  Map<String, String> connection() {
    return Map.of(
        "connection.url", database.url(dataset.database()),
        "connection.user", Database.REPLICATOR,
        "connection.password", database.password());
  }
}
