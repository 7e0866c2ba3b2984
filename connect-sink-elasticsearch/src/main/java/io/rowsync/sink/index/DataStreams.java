package io.rowsync.sink.index;

import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.elasticsearch.Verdict;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * Makes sure that a name is a data stream: a write would otherwise make it a plain index. The
 * mapping is left to the stream's template, since a rollover drops any other.
 */
final class DataStreams {

  private final Cluster cluster;
  private final Set<String> known = ConcurrentHashMap.newKeySet();

  DataStreams(Cluster cluster) {
    this.cluster = cluster;
  }

  void prepare(String name) {
    if (!known.contains(name)) {
      if (!exists(name)) {
        create(name);
      }
      known.add(name);
    }
  }

  /** The name may also be an alias of data streams. */
  private boolean exists(String name) {
    Reply reply = cluster.indices().dataStreamsOf(name);
    return reply.status() != 404 && !reply.require("read data stream '" + name + "'").isEmpty();
  }

  private void create(String name) {
    Reply created = cluster.indices().createDataStream(name);
    // A refusal does not matter if another task has just created it.
    if (created.verdict() == Verdict.OK || exists(name)) {
      return;
    }
    RuntimeException failure = created.failure("create data stream '" + name + "'");
    throw created.verdict() == Verdict.BAD_RECORD
        ? new ConnectException(
            failure.getMessage()
                + " It needs a matching index template with \"data_stream\": {}, and no index of its name.")
        : failure;
  }
}
