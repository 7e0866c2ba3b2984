package io.rowsync.cli.plan;

import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.cli.files.ConnectorFiles;
import io.rowsync.cli.files.Kind;
import io.rowsync.cli.terminal.Failure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.common.utils.Utils;

/**
 * Says how the documents of the sources differ from before.
 *
 * @param before the {@link Outline} of each connector that was there
 */
record DocumentChanges(ConnectorFiles files, ConnectorFiles before, List<Target> targets) {
  private static final String RESENT =
      " Every row is read again, and the documents that differ are sent.";

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    for (ConnectorFile old : before.of(Kind.SOURCE)) {
      for (ConnectorFile source : files.of(Kind.SOURCE)) {
        if (source.name().equals(old.name())) {
          compare(old, source.with(Outline.of(source.raw(), Map.of())), lines);
        }
      }
    }
    return lines;
  }

  private void compare(ConnectorFile old, ConnectorFile source, List<String> lines) {
    Map<String, String> was = topics(old);
    Map<String, String> now = topics(source);
    now.forEach(
        (name, topic) -> {
          String prefix = "documents." + name + ".";
          Predicate<String> declares = key -> key.matches("mappings|settings");
          if (!was.containsKey(name)) {
            lines.add(name + ": Is new, and is loaded.");
          } else if (!topic.equals(was.get(name))) {
            lines.add(
                name + ": Is loaded into the topic " + topic + "." + fate(was.get(name), now));
          } else if (differ(old, source, prefix, declares.negate())) {
            lines.add(name + ": Its query or its rules have changed." + RESENT);
          } else if (differ(old, source, prefix, declares)) {
            lines.add(
                name + ": Its mappings or settings have changed. Every document is sent again.");
          }
        });
    if (differ(old, source, "", key -> key.matches("transforms.*|predicates.*|db\\.timezone"))) {
      lines.add(source.name() + ": Its transforms or its time zone have changed." + RESENT);
    }
    Map<String, String> gone = new TreeMap<>(was);
    Map<String, String> remaining = new HashMap<>(now);
    targets.stream()
        .filter(target -> target.source().equals(source.name()))
        .forEach(target -> remaining.put(target.document(), target.topic()));
    boolean knowsTables =
        source.raw().config().getOrDefault("table.include.list", "").isBlank()
            || remaining.size() > now.size();
    if (knowsTables && differ(old, source, "table.", key -> true)) {
      gone.putAll(Utils.entriesWithPrefix(old.raw().config(), Outline.TABLES));
    }
    gone.keySet().removeAll(remaining.keySet());
    gone.forEach((name, topic) -> lines.add(name + ": Is removed." + fate(topic, remaining)));
  }

  /** What becomes of the documents in a topic that they have left. */
  private String fate(String topic, Map<String, String> remaining) {
    String indices = indicesOf(topic);
    return remaining.containsValue(topic)
        ? " Its documents are deleted from %s, unless another query gives their ids."
            .formatted(indices)
        : " Kept as it is, and no longer followed: %s.".formatted(indices);
  }

  private String indicesOf(String topic) {
    String indices;
    try {
      indices =
          before.sinksOf(topic).stream()
              .flatMap(sink -> sink.indexOf(topic).stream())
              .distinct()
              .collect(Collectors.joining(" and "));
    } catch (Failure onlyWorkersKnow) {
      indices = "";
    }
    return indices.isEmpty() ? "the index of the topic " + topic : "the index " + indices;
  }

  private static Map<String, String> topics(ConnectorFile source) {
    return ConnectorFile.documentTopics(
        key -> {
          try {
            return source.resolved(key);
          } catch (Failure onlyWorkersKnow) {
            return source.raw().config().getOrDefault(key, "");
          }
        });
  }

  private static boolean differ(
      ConnectorFile one, ConnectorFile other, String prefix, Predicate<String> keys) {
    return !below(one, prefix, keys).equals(below(other, prefix, keys));
  }

  private static Map<String, String> below(
      ConnectorFile file, String prefix, Predicate<String> keys) {
    Map<String, String> found = new HashMap<>(Utils.entriesWithPrefix(file.raw().config(), prefix));
    found.keySet().removeIf(keys.negate());
    return found;
  }
}
