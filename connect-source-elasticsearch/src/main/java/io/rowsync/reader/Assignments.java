package io.rowsync.reader;

import static java.util.stream.Collectors.toSet;

import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.TransientFault;
import io.rowsync.elasticsearch.search.Search;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;

/** Keeps a reader for each of the task's parts, as indices come and go behind the name. */
final class Assignments implements AutoCloseable {
  private final ReaderConfig config;
  private final Cluster cluster;
  private final OffsetStorageReader offsets;
  private final List<Search> searches;
  private final List<Part> cutShort = new ArrayList<>();
  private Map<Map<String, String>, Assigned> current = new LinkedHashMap<>();

  Assignments(ReaderConfig config, Cluster cluster, OffsetStorageReader offsets) {
    this.config = config;
    this.cluster = cluster;
    this.offsets = offsets;
    searches = config.searches().stream().map(config.columns()::neededOf).toList();
  }

  Collection<Assigned> update() {
    Map<Map<String, String>, Assigned> updated = new LinkedHashMap<>();
    List<Shard> shards = Shard.list(cluster, config.index());
    if (shards.isEmpty() && !config.follows()) {
      // With nothing left to read, the read would count as finished.
      throw new TransientFault(404, "No open index matches '" + config.index() + "'.");
    }
    for (Shard shard : shards) {
      for (int search = 0; search < searches.size() && config.isOwn(shard); search++) {
        Part part = new Part(shard, search);
        Assigned known = current.get(part.partition());
        updated.put(
            part.partition(),
            known != null && known.part().equals(part) ? known : assign(part, known));
      }
    }
    current.forEach(
        (partition, old) -> {
          if (!old.equals(updated.get(partition))) {
            old.reader().close();
          }
        });
    if (!config.follows()) {
      noteCutShort(shards);
    }
    current = updated;
    return updated.values();
  }

  /** In a read made once, the unfinished parts of indices that have left the name. */
  List<Part> cutShort() {
    return cutShort;
  }

  private void noteCutShort(List<Shard> shards) {
    Set<String> present = shards.stream().map(Shard::index).collect(toSet());
    current.values().stream()
        .filter(one -> !one.isFinished())
        .forEach(one -> cutShort.add(one.part()));
    cutShort.removeIf(part -> present.contains(part.shard().index()));
  }

  /** A shard that has only moved goes on from where it was, which is ahead of the stored offset. */
  private Assigned assign(Part part, @Nullable Assigned before) {
    String identity = part.shard().uuid() + "/" + config.fingerprint(part.search());
    Map<String, ?> offset =
        before != null ? before.position().toOffset() : offsets.offset(part.partition());
    Position position = Position.resume(offset, identity);
    Search search = part.narrow(searches.get(part.search()));
    return new Assigned(
        part,
        position,
        config.follows()
            ? new Follower(cluster, config, part, search, position)
            : new OnceReader(cluster, config, part, search, position));
  }

  @Override
  public void close() {
    current.values().forEach(assigned -> assigned.reader().close());
  }
}
