package io.rowsync.cli.run;

import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.elasticsearch.TransientFault;
import io.rowsync.elasticsearch.Verdict;
import io.rowsync.sink.config.SinkConfig;
import java.util.Map;

/** The indices that a sink writes to. */
final class SinkIndices implements AutoCloseable {
  private final SinkConfig config;
  private final Cluster cluster;
  private final boolean namesAreKnown;

  SinkIndices(ConnectorFile sink) {
    Map<String, String> settings = sink.resolved();
    config = new SinkConfig(settings);
    cluster = new Cluster(config.connection(), 1, SinkConfig.PRIVILEGES);
    namesAreKnown =
        !config.indexNames().dependsOnTopic()
            || settings.values().stream().noneMatch(value -> value.endsWith("Router"));
  }

  String of(String topic) {
    return config.indexNames().of(topic);
  }

  boolean isMissing(String topic) {
    if (!namesAreKnown) {
      return false;
    }
    Reply reply = cluster.get(of(topic), "/_mapping");
    if (reply.verdict() == Verdict.RETRY) {
      throw reply.failure("look for the index " + of(topic));
    }
    return reply.status() == 404;
  }

  /** Makes what has been written searchable now. If that fails, it soon is anyway. */
  void refresh(String topic) {
    try {
      if (namesAreKnown) {
        Reply unused = cluster.post(of(topic), "/_refresh", null);
      }
    } catch (TransientFault ignored) {
      // Every record is indexed, so an outage that begins now must not end the run.
    }
  }

  @Override
  public void close() {
    cluster.close();
  }
}
