package io.rowsync.source.sync;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.rowsync.documents.build.Document;
import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.json.JsonDocument;
import io.rowsync.record.TypesHeader;
import io.rowsync.source.feed.DirtyKeys;
import io.rowsync.source.ledger.Entry;
import io.rowsync.source.ledger.Ledger;
import io.rowsync.source.ledger.Run;
import io.rowsync.source.ledger.Sent;
import io.rowsync.source.sweep.Walk;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compares built documents with the ledger, and sends what differs. */
final class Sender implements Walk.Subject {
  private final String document;
  private final DocumentBuilder builder;
  private final Output output;
  private final Ledger ledger;
  private final int owner;
  private final Run run;
  private final Outbox outbox;
  private final DirtyKeys dirty;
  private final DocumentMetrics metrics;
  private final boolean deletes;
  private final String topicId;
  private final String types;
  private final Hasher64 hasher;

  Sender(
      String document,
      DocumentBuilder builder,
      Output output,
      Run run,
      Outbox outbox,
      DirtyKeys dirty,
      DocumentMetrics metrics,
      SyncSettings settings) {
    this.document = document;
    this.builder = builder;
    this.output = output;
    this.ledger = output.ledger();
    this.owner = ledger.owner(document);
    this.run = run;
    this.outbox = outbox;
    this.dirty = dirty;
    this.metrics = metrics;
    this.deletes = settings.deletes();
    this.topicId = requireNonNull(output.tail().topicId());
    this.types = TypesHeader.encode(builder.schema());
    // Other types, settings or a new topic make every hash differ, so that all is sent again.
    String salt = String.join("\n", types, settings.rendering(), topicId);
    this.hasher = Hashing.komihash5_0(Hashing.komihash5_0().hashBytesToLong(salt.getBytes(UTF_8)));
  }

  boolean isForCurrentTopic() {
    return topicId.equals(output.tail().topicId());
  }

  String generation() {
    return Long.toHexString(
        hasher.hashBytesToLong((builder.definition() + deletes).getBytes(UTF_8)));
  }

  @Override
  public DocumentBuilder builder() {
    return builder;
  }

  @Override
  public Ledger ledger() {
    return ledger;
  }

  @Override
  public int owner() {
    return owner;
  }

  /** Builds one batch of dirty keys. */
  void sendDirty() throws SQLException {
    Map<Boolean, List<String>> byFit =
        dirty.oldest(builder.batchSize()).stream()
            .collect(Collectors.partitioningBy(builder::isKey));
    // Keys of another shape are from before a change to the table; the new first load covers them.
    dirty.removeAll(requireNonNull(byFit.get(false)));
    List<String> keys = requireNonNull(byFit.get(true));
    if (keys.isEmpty()) {
      return;
    }
    DocumentBuilder.Built built = builder.build(keys);
    List<@Nullable Sent> previous = lookUp(built.documents());
    Set<String> ids = new HashSet<>();
    for (int i = 0; i < previous.size(); i++) {
      Document next = built.documents().get(i);
      Sent before = previous.get(i);
      ids.add(next.id());
      boolean mending = dirty.isFromSweep(next.key());
      if (send(next, before, mending).equals(before) && !mending) {
        metrics.suppressed.incrementAndGet();
      }
    }
    for (String key : built.keysRead()) {
      deleteOthers(key, ids);
    }
    dirty.removeAll(built.keysRead());
  }

  @Override
  public void offer(List<Document> documents, BitSet ticked, boolean mending) throws SQLException {
    List<@Nullable Sent> previous = lookUp(documents);
    for (int i = 0; i < documents.size(); i++) {
      ticked.set(send(documents.get(i), previous.get(i), mending).slot());
    }
  }

  @Override
  public void missing(String key) {
    dirty.addFromSweep(key);
  }

  @Override
  public void suspect(Ledger.Line line) {
    String key = line.sent().key(line.id());
    if (!deletes && !line.sent().isInDoubt()) {
      return;
    }
    if (builder.isKey(key)) {
      dirty.addFromSweep(key);
    } else {
      delete(line, true);
    }
  }

  /** What the ledger holds for each document, once it is sure that no other row has the id too. */
  private List<@Nullable Sent> lookUp(List<Document> documents) throws SQLException {
    run.tick();
    List<@Nullable Sent> previous = new ArrayList<>(documents.size());
    IdClaims claims = new IdClaims(output, owner);
    for (Document next : documents) {
      Sent sent = ledger.get(next.id());
      previous.add(sent);
      if (sent != null && (sent.owner() != owner || !sent.key(next.id()).equals(next.key()))) {
        claims.add(next, sent);
      }
    }
    claims.requireUncontested();
    return previous;
  }

  private Sent send(Document next, @Nullable Sent previous, boolean mending) {
    long hash = Sent.contentHash(hasher.hashBytesToLong(next.json()));
    if (previous != null) {
      if (previous.hash() == hash
          && ledger.isLoaded()
          && previous.owner() == owner
          && previous.routing().equals(next.routing())
          && previous.key(next.id()).equals(next.key())) {
        return previous;
      }
      for (String routing : ledger.routings(next.id(), previous)) {
        if (!routing.equals(next.routing())) {
          addDelete(next.id(), next.key(), routing);
        }
      }
    }
    Entry entry = run.nextEntry(hash, document, next.id(), next.key(), next.routing());
    outbox.addDocument(entry, new JsonDocument(builder.schema(), next.json()), types);
    count(metrics.sent, mending);
    return ledger.enter(entry, previous);
  }

  private void deleteOthers(String key, Set<String> ids) {
    boolean idIsKey = builder.keys() == DocumentBuilder.Keys.ONE_DOCUMENT_EACH;
    if (idIsKey && ids.contains(key)) {
      return;
    }
    if (idIsKey && deletes && !ledger.isLoaded() && ledger.get(key) == null) {
      // The part of the topic that is still unread may hold the id.
      delete(key, key, null, false);
    }
    for (Ledger.Line line : ledger.linesOf(owner, key)) {
      if (!ids.contains(line.id())) {
        delete(line, dirty.isFromSweep(key));
      }
    }
  }

  private void delete(Ledger.Line line, boolean mending) {
    if (deletes) {
      delete(line.id(), line.sent().key(line.id()), line.sent(), mending);
    } else {
      ledger.keep(line);
    }
  }

  private void delete(String id, String key, @Nullable Sent previous, boolean mending) {
    Entry last = null;
    for (String routing : previous == null ? Set.of("") : ledger.routings(id, previous)) {
      last = addDelete(id, key, routing);
    }
    ledger.enter(requireNonNull(last), previous);
    count(metrics.deleted, mending);
  }

  private Entry addDelete(String id, String key, String routing) {
    Entry entry = run.nextEntry(Entry.DELETED, document, id, key, routing);
    outbox.addDelete(entry);
    return entry;
  }

  private void count(AtomicLong counter, boolean mending) {
    counter.incrementAndGet();
    if (mending) {
      metrics.mended.incrementAndGet();
    }
  }
}
