package io.rowsync.elasticsearch.search;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.PassingFault;
import io.rowsync.elasticsearch.Reply;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * Fetches pages that can be asked for again, with as many hits as fit a few megabytes. It is for
 * one thread.
 */
public final class Pager {
  private static final long PAGE_BYTES = 8 << 20;

  /** Until a page has shown how large the documents are. */
  private static final int FIRST_SIZE = 20;

  private final Cluster cluster;
  private final int maxSize;
  private int size;

  public Pager(Cluster cluster, int maxSize) {
    this.cluster = cluster;
    this.maxSize = maxSize;
    size = Math.min(maxSize, FIRST_SIZE);
  }

  /**
   * The first hits of the search, at the point in time or else as they are now.
   *
   * @throws PassingFault if it is worth asking again
   * @throws ContextLost if the point in time is gone
   */
  public Page fetch(Search search, @Nullable PointInTime view) {
    while (true) {
      ObjectNode body = search.body().put("size", size);
      body.putIfAbsent("track_total_hits", body.booleanNode(false));
      try {
        Page page = view == null ? searchNow(search, body) : view.search(search, body, size);
        if (!page.hits().isEmpty()) {
          long fitting = PAGE_BYTES * page.hits().size() / page.bytes();
          size = (int) Math.max(1, Math.min(maxSize, fitting));
        }
        return page;
      } catch (PassingFault e) {
        if (e.status() != PassingFault.REPLY_TOO_LARGE) {
          throw e;
        }
        if (size == 1) {
          throw new ConnectException("Cannot " + search.action() + ": " + e.getMessage(), e);
        }
        size = Math.max(1, size / 4);
      }
    }
  }

  private Page searchNow(Search search, ObjectNode body) {
    Reply reply =
        cluster.post(search.index(), "/_search" + search.path() + search.targeting(), body);
    if (reply.status() == 404) {
      throw new PassingFault(404, "Cannot " + search.action() + ": " + reply.describe());
    }
    return Page.of(reply, size, search.action());
  }
}
