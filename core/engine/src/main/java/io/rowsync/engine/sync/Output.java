package io.rowsync.engine.sync;

import io.rowsync.engine.ledger.Epoch;
import io.rowsync.engine.ledger.Epochs;
import io.rowsync.engine.ledger.Ledger;
import io.rowsync.engine.ledger.LedgerStore;
import io.rowsync.engine.ledger.TopicTail;
import io.rowsync.engine.topics.Topics;
import java.util.ArrayList;
import java.util.List;

/** A topic with its ledger, and the definitions that write to it. */
final class Output implements TopicTail.Writers {
  private final String topic;
  private final Ledger ledger;
  private final TopicTail tail;
  private final Written written = new Written();
  private final List<DefinitionSync> writers = new ArrayList<>();

  Output(
      String topic, List<String> documents, LedgerStore store, Epoch epoch, boolean hasTransforms) {
    this.topic = topic;
    this.ledger = new Ledger(store, topic, documents);
    this.tail = new TopicTail(topic, ledger, epoch, this, hasTransforms);
  }

  /** Adds the definitions in the order in which they were named. */
  void add(DefinitionSync writer) {
    writers.add(writer);
  }

  String topic() {
    return topic;
  }

  Ledger ledger() {
    return ledger;
  }

  TopicTail tail() {
    return tail;
  }

  Written written() {
    return written;
  }

  void report(Topics.State state) {
    tail.report(state);
    written.report(state);
  }

  DefinitionSync writer(int owner) {
    return writers.get(owner);
  }

  @Override
  public Epochs epochs(int owner) {
    return writer(owner).storedEpochs;
  }

  @Override
  public void rebuild(int owner, String key) {
    writer(owner).backlog.keys().add(key);
  }
}
