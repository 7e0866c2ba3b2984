package io.rowsync.elasticsearch.search;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.elasticsearch.TransientFault;
import io.rowsync.elasticsearch.Verdict;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A view of an index that later writes do not change. */
public final class PointInTime implements AutoCloseable {
  private final Cluster cluster;
  private final String keepAlive;
  private volatile String id;

  private PointInTime(Cluster cluster, String keepAlive, String id) {
    this.cluster = cluster;
    this.keepAlive = keepAlive;
    this.id = id;
  }

  /**
   * Null if the server refuses, as OpenSearch and Elasticsearch before 7.10 do. If the cause is
   * another, such as a missing index, the search that is made instead reports it.
   */
  public static @Nullable PointInTime open(Cluster cluster, Search search, Duration keepAlive) {
    String time = keepAlive.toMillis() + "ms";
    // With a body, an old server would store this as a document of type _pit.
    Reply reply =
        cluster.post(search.index(), "/_pit?keep_alive=" + time + search.targeting(), null);
    if (reply.verdict() == Verdict.BAD_RECORD || reply.verdict() == Verdict.FATAL) {
      return null;
    }
    String id = reply.require(search.action()).path("id").textValue();
    if (id == null) {
      throw reply.failure(search.action());
    }
    return new PointInTime(cluster, time, id);
  }

  Page search(Search search, ObjectNode body, int size) {
    return read(search, send(search, request(body)), size);
  }

  /** Makes the body one for this point in time. */
  ObjectNode request(ObjectNode body) {
    body.putObject("pit").put("id", id).put("keep_alive", keepAlive);
    return body;
  }

  Reply send(Search search, ObjectNode request) {
    return cluster.post("_search", search.path(), request);
  }

  Page read(Search search, Reply reply, int size) {
    if (reply.status() == 404 && reply.isFromElasticsearch()) {
      throw ContextLost.expired(search);
    }
    Page page = Page.of(reply, size, search.action());
    id = page.text("pit_id", id);
    return page;
  }

  @Override
  public void close() {
    try {
      cluster.delete("_pit", "", Reply.JSON.createObjectNode().put("id", id));
    } catch (TransientFault e) {
      // It expires by itself.
    }
  }
}
