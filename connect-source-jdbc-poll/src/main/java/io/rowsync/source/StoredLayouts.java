package io.rowsync.source;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowsync.engine.parts.Layout;
import io.rowsync.engine.parts.LayoutHeader;
import io.rowsync.engine.topics.LayoutTopic;
import io.rowsync.engine.topics.TopicAdmin;
import io.rowsync.engine.topics.Topics;
import io.rowsync.source.config.SourceConfig;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.connect.errors.ConnectException;

/** The layouts that Kafka holds. Every call waits for it. */
final class StoredLayouts implements AutoCloseable {
  /** Only the first that was made for a topic's id counts. */
  record Stored(String topic, String topicId, Layout layout) {}

  private static final ObjectMapper JSON = new ObjectMapper();

  private final TopicAdmin admin;
  private final LayoutTopic store;

  StoredLayouts(SourceConfig config) {
    this.admin = new TopicAdmin(config.kafkaClient(), config.topicShape());
    this.store = new LayoutTopic(config.kafkaClient(), config.topicShape().replicationFactor());
  }

  /** Creates the topics that are missing, and describes all. */
  Map<String, Topics.State> prepare(Set<String> topics) {
    return admin.prepareNow(topics);
  }

  /** Leaves out the topics that have none. */
  Map<String, Layout> find(Set<String> topics) {
    Map<String, List<Stored>> known =
        store.read().stream()
            .map(StoredLayouts::parse)
            .filter(stored -> topics.contains(stored.topic()))
            .collect(Collectors.groupingBy(Stored::topic));
    Map<String, Layout> layouts = new HashMap<>();
    admin
        .describe(known.keySet())
        .forEach(
            (topic, state) ->
                choose(requireNonNull(known.get(topic)), topic, state)
                    .ifPresent(layout -> layouts.put(topic, layout)));
    return layouts;
  }

  void propose(String topic, Topics.State state, Layout layout) {
    store.add(
        String.join(" ", topic, state.id(), layout.id()),
        JSON.valueToTree(new Stored(topic, state.id(), layout)).toString());
  }

  /** Tasks fill a topic that is deleted under them with the layout that they have. */
  private Optional<Layout> choose(List<Stored> candidates, String topic, Topics.State state) {
    return candidates.stream()
        .filter(stored -> stored.topicId().equals(state.id()))
        .map(Stored::layout)
        .findFirst()
        .or(() -> store.anyHeaders(topic, state).flatMap(headers -> named(headers, candidates)));
  }

  private static Optional<Layout> named(Headers headers, List<Stored> candidates) {
    return candidates.stream()
        .map(Stored::layout)
        .filter(layout -> LayoutHeader.names(headers, layout))
        .findFirst();
  }

  private static Stored parse(String json) {
    try {
      return JSON.readValue(json, Stored.class);
    } catch (JsonProcessingException e) {
      throw new ConnectException(
          "Topic "
              + LayoutTopic.NAME
              + " has a record that is no layout in format 1. A newer Rowsync, or another program, wrote it.");
    }
  }

  @Override
  public void close() {
    store.close();
    admin.close();
  }
}
