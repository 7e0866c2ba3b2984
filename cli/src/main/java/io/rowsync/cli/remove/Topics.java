package io.rowsync.cli.remove;

import io.rowsync.cli.connect.DeployedConnector;
import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.cli.files.ConnectorFiles;
import io.rowsync.cli.files.Kind;
import io.rowsync.connect.ConnectClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Finds the topics that the sources have filled. A name alone proves nothing, since another
 * program's topic may have it.
 */
final class Topics {
  private static final String TOPIC = "topic";

  private final List<String> sources;
  private final Set<String> written = new HashSet<>();
  private final Set<String> named = new HashSet<>();
  private final Set<String> prefixes = new HashSet<>();
  private final Map<String, String> otherUsers = new HashMap<>();

  /** The connectors are those that are deployed and to be removed. */
  Topics(ConnectClient client, ConnectorFiles files, Set<String> connectors) {
    sources = files.of(Kind.SOURCE).stream().map(ConnectorFile::name).toList();
    for (ConnectorFile source : files.of(Kind.SOURCE)) {
      named.addAll(source.documentTopics().values());
      prefixes.add(source.resolved("topic.prefix").strip());
      if (connectors.contains(source.name())) {
        written.addAll(new DeployedConnector(client, source.name()).topicsInOffsets());
      }
    }
    prefixes.remove("");
    for (String other : client.names()) {
      if (!connectors.contains(other)) {
        new DeployedConnector(client, other)
            .topicsInUse()
            .forEach(topic -> otherUsers.put(topic, other));
      }
    }
  }

  /** The absent users are, by topic, those that the worker may not know of. */
  List<Item> in(KafkaSide kafka, Map<String, String> absentUsers) {
    List<Item> items = new ArrayList<>();
    for (String topic : new TreeSet<>(kafka.topics())) {
      boolean isKnown = written.contains(topic) || named.contains(topic);
      if (!isKnown && prefixes.stream().noneMatch(topic::startsWith)) {
        continue;
      }
      KafkaSide.Writer writer = kafka.writerOf(topic, sources);
      if (writer == KafkaSide.Writer.OURS || (isKnown && writer == KafkaSide.Writer.NOBODY)) {
        String user = otherUsers.getOrDefault(topic, absentUsers.get(topic));
        items.add(new Item(TOPIC, topic, user == null ? null : user + " uses it"));
      } else if (isKnown) {
        items.add(new Item(TOPIC, topic, "it has records that these sources did not write"));
      }
    }
    return items;
  }

  List<Item> allKept() {
    return new TreeSet<>(written)
        .stream().map(topic -> new Item(TOPIC, topic, "--keep-topics")).toList();
  }
}
