package io.rowsync.elasticsearch.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.Reply;
import java.util.List;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** One thread's part of a scan. It ends only when it has as many hits as the server counted. */
final class Slice implements AutoCloseable {
  private final Pager pager;
  private final Scroll scroll;
  private final Search search;
  private @Nullable PointInTime view;
  private @Nullable JsonNode after;
  private volatile long total = -1;
  private long read;

  Slice(Cluster cluster, Search search, IndexScan.Options options, @Nullable PointInTime view) {
    this.search = search.with("sort", withTiebreaker(search.body().get("sort")));
    this.view = view;
    pager = new Pager(cluster, options.pageSize());
    scroll = new Scroll(cluster, search, options);
  }

  private static ArrayNode withTiebreaker(@Nullable JsonNode sort) {
    ArrayNode keys = Reply.JSON.createArrayNode();
    if (sort instanceof ArrayNode several) {
      keys.addAll(several);
    } else if (sort != null) {
      keys.add(sort);
    }
    return keys.add("_shard_doc");
  }

  /** -1 before the first page. */
  long total() {
    return total;
  }

  /** Empty at the end. After a passing fault it may be called again. */
  List<Hit> next() {
    if (read == total) {
      return List.of();
    }
    Page page = fetch();
    if (total < 0) {
      total = page.total();
    }
    read += page.hits().size();
    after = page.lastSort();
    if (read > total || (read < total && page.hits().isEmpty())) {
      throw new ContextLost(
          search,
          "%d documents match, but %d arrived. A reply was lost on the way."
              .formatted(total, read));
    }
    return page.hits();
  }

  private Page fetch() {
    if (view == null) {
      return scroll.next();
    }
    if (after != null) {
      return pager.fetch(search.with("search_after", after), view);
    }
    try {
      return pager.fetch(search.with("track_total_hits", true), view);
    } catch (ContextLost e) {
      throw e;
    } catch (ConnectException e) {
      // A point in time has no tiebreaker before Elasticsearch 7.12, and no slices before 7.15.
      view = null;
      return scroll.next();
    }
  }

  @Override
  public void close() {
    scroll.close();
  }
}
