package io.rowsync.reader;

import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.TransientFault;
import io.rowsync.elasticsearch.search.ContextLost;
import io.rowsync.elasticsearch.search.Hit;
import io.rowsync.elasticsearch.search.Page;
import io.rowsync.elasticsearch.search.Pager;
import io.rowsync.elasticsearch.search.PointInTime;
import io.rowsync.elasticsearch.search.Search;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a shard once, in the order of its writes. A document that changes only moves ahead in that
 * order, so the read can go on at a new point in time, or with none, and skip nothing.
 *
 * <p>It never scrolls: a scroll loses the page of a lost reply, which shows only at its end, when
 * the offset has moved past it.
 */
final class OnceReader implements PartReader {
  private final Cluster cluster;
  private final String name;
  private final Shard shard;
  private final SequencePager pager;
  private final Search search;
  private final Duration keepAlive;
  private final Position position;
  private @Nullable PointInTime view;
  private boolean opened;

  OnceReader(Cluster cluster, ReaderConfig config, Part part, Search search, Position position) {
    this.cluster = cluster;
    this.search = search;
    this.position = position;
    name = config.index();
    shard = part.shard();
    pager = new SequencePager(new Pager(cluster, config.batchSize()));
    keepAlive = config.keepAlive();
  }

  @Override
  public List<Hit> read() {
    Page page = fetch();
    List<Hit> hits = page.hits();
    if (!page.isFull()) {
      position.floor = Position.END;
      close();
      return hits;
    }
    // One is left for the next page, so that there is a record to carry the end.
    List<Hit> sent = hits.subList(0, Math.max(1, hits.size() - 1));
    position.floor = sent.get(sent.size() - 1).sequence();
    return sent;
  }

  private Page fetch() {
    if (!opened) {
      view = PointInTime.open(cluster, search, keepAlive);
      opened = true;
    }
    try {
      Page page = pager.fetch(search, position.floor, view);
      if (page.hits().isEmpty()) {
        shard.requireBehind(cluster, name);
      }
      return page;
    } catch (ContextLost e) {
      close();
      throw new TransientFault(404, String.valueOf(e.getMessage()));
    } catch (TransientFault e) {
      // Other faults may mean that the copy which holds the point in time is gone.
      if (e.status() != 429 && e.status() != TransientFault.NO_ANSWER) {
        close();
      }
      throw e;
    }
  }

  @Override
  public boolean isCaughtUp() {
    return position.floor == Position.END;
  }

  @Override
  public void close() {
    if (view != null) {
      view.close();
    }
    view = null;
    opened = false;
  }
}
