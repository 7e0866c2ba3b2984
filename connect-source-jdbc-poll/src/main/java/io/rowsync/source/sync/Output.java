package io.rowsync.source.sync;

import io.rowsync.source.ledger.Ledger;
import io.rowsync.source.ledger.LedgerStore;
import io.rowsync.source.ledger.Run;
import io.rowsync.source.ledger.Runs;
import io.rowsync.source.ledger.TopicTail;
import io.rowsync.source.ledger.Topics;
import java.util.ArrayList;
import java.util.List;

/** A topic with its ledger, and the definitions that write to it. */
final class Output implements TopicTail.Writers {
  private final String topic;
  private final Ledger ledger;
  private final TopicTail tail;
  private final Written written = new Written();
  private final List<DocumentSync> writers = new ArrayList<>();

  Output(String topic, List<String> documents, LedgerStore store, Run run, boolean hasTransforms) {
    this.topic = topic;
    this.ledger = new Ledger(store, topic, documents);
    this.tail = new TopicTail(topic, ledger, run, this, hasTransforms);
  }

  /** Adds the definitions in the order in which they were named. */
  void add(DocumentSync writer) {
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

  DocumentSync writer(int owner) {
    return writers.get(owner);
  }

  @Override
  public Runs runs(int owner) {
    return writer(owner).storedRuns();
  }

  @Override
  public void rebuild(int owner, String key) {
    writer(owner).rebuild(key);
  }
}
