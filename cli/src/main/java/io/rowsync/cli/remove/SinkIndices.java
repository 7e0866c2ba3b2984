package io.rowsync.cli.remove;

import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.cli.reindex.Suffix;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.sink.inspect.SinkSettings;
import io.rowsync.sink.inspect.WrittenIndex;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** The indices that a sink has filled, with those that its reindexes have left. */
final class SinkIndices {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final SinkSettings settings;
  private final Predicate<String> sinks;
  private final Set<String> likely = new TreeSet<>();
  private final boolean deletes;
  private final List<WrittenIndex> found;

  /**
   * Reads the cluster.
   *
   * @param sinks true for the name of each sink that is removed
   */
  SinkIndices(
      ConnectorFile sink, Collection<String> topics, Predicate<String> sinks, boolean deletes) {
    this.settings = new SinkSettings(sink.resolved());
    this.sinks = sinks;
    this.deletes = deletes;
    try (Cluster cluster = cluster()) {
      if (!settings.appends()) {
        for (String name :
            topics.stream()
                .filter(sink::takes)
                .flatMap(topic -> sink.indexOf(topic).stream())
                .toList()) {
          likely.add(name);
          cluster
              .indices()
              .aliasesOf(name + "-*")
              .require("read the indices")
              .fieldNames()
              .forEachRemaining(
                  other -> {
                    if (Suffix.isOfAReindex(name, other)) {
                      likely.add(other);
                    }
                  });
        }
      }
      found = WrittenIndex.find(cluster, sinks, likely);
    }
  }

  private Cluster cluster() {
    return new Cluster(settings.connection(), 1, SinkSettings.PRIVILEGES, TIMEOUT);
  }

  List<Item> items() {
    return found.stream().map(this::item).toList();
  }

  private Item item(WrittenIndex index) {
    return new Item(
        "index",
        index.name(),
        !index.otherWriters().isEmpty()
            ? String.join(", ", index.otherWriters()) + " fills it too"
            : deletes ? null : "only --delete-indices deletes it");
  }

  /** Call once the sinks have stopped. They may have stored more since the list was made. */
  void remove() {
    try (Cluster cluster = cluster()) {
      for (WrittenIndex index : WrittenIndex.find(cluster, sinks, likely)) {
        index.release(cluster);
        if (item(index).isDeleted() && items().contains(item(index))) {
          Reply reply = cluster.indices().delete(index.name());
          if (reply.status() != 404) {
            reply.require("delete index '" + index.name() + "'");
          }
        }
      }
    }
  }
}
