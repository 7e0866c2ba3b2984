package io.rowsync.cli.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.rowsync.cli.connect.ConsumerGroups;
import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.cli.reindex.AbandonedReindex;
import io.rowsync.cli.reindex.Suffix;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import javax.management.JMException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** A sink's consumer group, which holds how far it has indexed. */
final class SinkGroup {
  private final Admin admin;
  private final ConnectorFile sink;
  private final String id;

  SinkGroup(Admin admin, ConnectorFile sink) {
    this.admin = admin;
    this.sink = sink;
    String given = sink.resolved("consumer.override.group.id");
    this.id = given.isEmpty() ? ConsumerGroups.defaultOf(sink.name()) : given;
  }

  String id() {
    return id;
  }

  ConnectorFile sink() {
    return sink;
  }

  /** The consumers of a killed run would hold their partitions until their sessions ran out. */
  void removeMembers() throws ExecutionException, InterruptedException {
    removeMembers(id);
  }

  /** The group of a reindex's copy is all that a run which ended meanwhile has left of it. */
  void releaseAbandonedReindexes() throws ExecutionException, InterruptedException {
    for (GroupListing group : admin.listGroups().all().get()) {
      Optional<String> copy =
          ConsumerGroups.sinkOf(group.groupId())
              .filter(name -> Suffix.namesReplay(sink.name(), name));
      if (copy.isPresent()) {
        AbandonedReindex.release(sink, copy.get());
        removeMembers(group.groupId());
        admin.deleteConsumerGroups(List.of(group.groupId())).all().get();
      }
    }
  }

  private void removeMembers(String groupId) throws ExecutionException, InterruptedException {
    try {
      var group = admin.describeConsumerGroups(List.of(groupId)).all().get().get(groupId);
      if (group != null && !group.members().isEmpty()) {
        admin
            .removeMembersFromConsumerGroup(groupId, new RemoveMembersFromConsumerGroupOptions())
            .all()
            .get();
      }
    } catch (ExecutionException e) {
      if (!(e.getCause() instanceof GroupIdNotFoundException)) {
        throw e;
      }
    }
  }

  /** The topics that the sink takes, of those that it has read from before. */
  Set<String> topicsRead() throws ExecutionException, InterruptedException {
    return committed().keySet().stream()
        .map(TopicPartition::topic)
        .filter(sink::takes)
        .collect(toSet());
  }

  /** Where the sink's topics end now. No offset is committed for a partition without records. */
  Map<TopicPartition, Long> ends() throws ExecutionException, InterruptedException {
    List<String> topics = admin.listTopics().names().get().stream().filter(sink::takes).toList();
    List<TopicPartition> partitions = new ArrayList<>();
    for (var topic : admin.describeTopics(topics).allTopicNames().get().values()) {
      for (var info : topic.partitions()) {
        partitions.add(new TopicPartition(topic.name(), info.partition()));
      }
    }
    Map<TopicPartition, Long> ends = new HashMap<>(offsets(partitions, OffsetSpec.latest()));
    ends.entrySet().removeAll(offsets(partitions, OffsetSpec.earliest()).entrySet());
    return ends;
  }

  private Map<TopicPartition, Long> offsets(List<TopicPartition> partitions, OffsetSpec which)
      throws ExecutionException, InterruptedException {
    Map<TopicPartition, OffsetSpec> request =
        partitions.stream().collect(toMap(each -> each, each -> which));
    return admin.listOffsets(request).all().get().entrySet().stream()
        .collect(toMap(Map.Entry::getKey, found -> found.getValue().offset()));
  }

  /** A committed offset counts only once the sink has found that the index has all before it. */
  boolean hasReached(Map<TopicPartition, Long> ends)
      throws ExecutionException, InterruptedException {
    boolean isChecked =
        ends.isEmpty()
            || (metric("partitions-assigned") >= ends.size()
                && holds(ends.keySet())
                && metric("partitions-behind") == 0);
    Map<TopicPartition, Long> committed = committed();
    return isChecked
        && ends.entrySet().stream()
            .allMatch(end -> committed.getOrDefault(end.getKey(), 0L) >= end.getValue());
  }

  /** The sum over its tasks. */
  long metric(String name) {
    try {
      return new TaskMetrics(sink.name()).sum("io.rowsync:type=sink,*", name);
    } catch (JMException taskIsStartingOrStopping) {
      return -1;
    }
  }

  /** Whether the tasks have taken up these partitions, and all others that they were given. */
  private boolean holds(Set<TopicPartition> partitions)
      throws ExecutionException, InterruptedException {
    Set<TopicPartition> given =
        requireNonNull(admin.describeConsumerGroups(List.of(id)).all().get().get(id))
            .members()
            .stream()
            .flatMap(member -> member.assignment().topicPartitions().stream())
            .collect(toSet());
    return given.containsAll(partitions) && given.size() == metric("partitions-assigned");
  }

  private Map<TopicPartition, Long> committed() throws ExecutionException, InterruptedException {
    return admin
        .listConsumerGroupOffsets(id)
        .partitionsToOffsetAndMetadata()
        .get()
        .entrySet()
        .stream()
        .filter(entry -> entry.getValue() != null)
        .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().offset()));
  }
}
