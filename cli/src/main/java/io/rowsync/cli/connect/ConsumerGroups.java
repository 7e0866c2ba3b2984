package io.rowsync.cli.connect;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** A broker's consumer groups, which outlive the sinks that no worker runs. */
public final class ConsumerGroups {
  private static final String PREFIX = "connect-";

  private ConsumerGroups() {}

  public static String defaultOf(String sink) {
    return PREFIX + sink;
  }

  /** The sink that has this group by default. */
  public static Optional<String> sinkOf(String group) {
    return group.startsWith(PREFIX)
        ? Optional.of(group.substring(PREFIX.length()))
        : Optional.empty();
  }

  /** The committed offsets of each group that this client may see. */
  public static Map<String, Map<TopicPartition, Long>> offsets(Admin admin)
      throws ExecutionException, InterruptedException {
    Map<String, ListConsumerGroupOffsetsSpec> groups = new HashMap<>();
    for (GroupListing group : admin.listGroups().all().get()) {
      groups.put(group.groupId(), new ListConsumerGroupOffsetsSpec());
    }
    Map<String, Map<TopicPartition, Long>> all = new TreeMap<>();
    if (groups.isEmpty()) {
      return all;
    }
    var answers = admin.listConsumerGroupOffsets(groups);
    for (String group : groups.keySet()) {
      Map<TopicPartition, Long> offsets = new HashMap<>();
      try {
        answers
            .partitionsToOffsetAndMetadata(group)
            .get()
            .forEach(
                (partition, committed) -> {
                  if (committed != null) {
                    offsets.put(partition, committed.offset());
                  }
                });
        all.put(group, offsets);
      } catch (ExecutionException e) {
        if (!(e.getCause() instanceof GroupAuthorizationException
            || e.getCause() instanceof GroupIdNotFoundException)) {
          throw e;
        }
      }
    }
    return all;
  }
}
