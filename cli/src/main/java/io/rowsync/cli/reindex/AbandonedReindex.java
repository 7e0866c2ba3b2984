package io.rowsync.cli.reindex;

import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.sink.inspect.SinkSettings;

/** A reindex whose copy of the sink has ended with its run, so that nothing can go on with it. */
public final class AbandonedReindex {
  private AbandonedReindex() {}

  /** Lifts the write block of a switch that was under way, and names what is left over. */
  public static void release(ConnectorFile sink, String copy) {
    var connection = new SinkSettings(sink.resolved()).connection();
    try (var cluster = new Cluster(connection, 1, Indices.PRIVILEGES)) {
      var indices = new Indices(cluster, Suffix.ofReplay(copy).orElseThrow());
      if (!indices.areSwitched()) {
        indices.unblock();
        for (String successor : indices.successors()) {
          System.out.printf("A reindex was interrupted. You may delete %s*.%n", successor);
        }
      }
    }
  }
}
