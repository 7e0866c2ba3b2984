package io.rowsync.elasticsearch.search;

import co.elastic.clients.elasticsearch.core.SearchRequest;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.elasticsearch.TransientFault;
import io.rowsync.elasticsearch.TypedJson;
import java.util.function.IntFunction;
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
   * @throws TransientFault if it is worth asking again
   * @throws ContextLost if the point in time is gone
   */
  public Page fetch(Search search, @Nullable PointInTime view) {
    return fetchFitting(
        search, hits -> view == null ? searchNow(search, hits) : view.search(search, hits));
  }

  /** The body for one page. Matches are counted only if the search asks for that. */
  static ObjectNode body(Search search, int hits) {
    ObjectNode body =
        TypedJson.tree(SearchRequest.of(s -> s.size(hits).trackTotalHits(t -> t.enabled(false))));
    return body.setAll(search.body());
  }

  /** The size of the page that follows one of these hits and bytes. */
  int sizeAfter(int hits, int bytes) {
    return (int) Math.max(1, Math.min(maxSize, PAGE_BYTES * hits / bytes));
  }

  /** The function fetches a page of the size that it is given. */
  Page fetchFitting(Search search, IntFunction<Page> pageOfSize) {
    while (true) {
      try {
        Page page = pageOfSize.apply(size);
        if (!page.hits().isEmpty()) {
          size = sizeAfter(page.hits().size(), page.bytes());
        }
        return page;
      } catch (TransientFault e) {
        if (e.status() != TransientFault.REPLY_TOO_LARGE) {
          throw e;
        }
        if (size == 1) {
          throw new ConnectException("Cannot " + search.action() + ": " + e.getMessage(), e);
        }
        size = Math.max(1, size / 4);
      }
    }
  }

  private Page searchNow(Search search, int hits) {
    Reply reply = cluster.searches().search(search.target().build(), body(search, hits));
    if (reply.status() == 404) {
      throw new TransientFault(404, "Cannot " + search.action() + ": " + reply.describe());
    }
    return Page.of(reply, hits, search.action());
  }
}
