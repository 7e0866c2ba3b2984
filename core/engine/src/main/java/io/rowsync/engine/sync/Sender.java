package io.rowsync.engine.sync;

import static java.util.Objects.requireNonNull;

import io.rowsync.database.Database;
import io.rowsync.documents.build.Document;
import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.engine.dirty.DirtyKey;
import io.rowsync.engine.dirty.DirtyKey.Rival;
import io.rowsync.engine.dirty.DirtyKeys;
import io.rowsync.engine.ledger.Ledger;
import io.rowsync.engine.ledger.Sent;
import io.rowsync.engine.scheduler.Job;
import io.rowsync.engine.scheduler.Step;
import io.rowsync.engine.sweep.Walk;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which of the documents that a step has read can be sent, and which are read again. */
final class Sender implements Walk.Subject {
  private static final long WAIT_FOR_PLAN_MILLIS = 1000;

  private final DefinitionSync sync;
  private final DocumentBuilder builder;
  private final DirtyKeys dirty;
  private final Ledger ledger;
  private final int owner;
  private final RecordWriter records;
  private final Overlaps overlaps = new Overlaps();

  /** Stays open from page to page while the builder gives them out of one snapshot. */
  private Overlaps.@Nullable Read pageRead;

  Sender(DefinitionSync sync, DocumentBuilder builder) {
    this.sync = sync;
    this.builder = builder;
    this.dirty = sync.backlog.keys();
    this.ledger = sync.output.ledger();
    this.owner = ledger.owner(sync.name());
    this.records = new RecordWriter(sync, builder);
  }

  boolean isForCurrentTopic() {
    return records.isForCurrentTopic();
  }

  String generation() {
    return records.generation();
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
  Step sendDirty(Job.Priority priority) {
    List<DirtyKey> batch = dirty.take(priority, builder.batchSize());
    IdClaims claims = new IdClaims(sync, builder, batch);
    Overlaps.Read read = overlaps.begin();
    return Step.of(
        () -> {
          // Keys of another shape are from before a change to the table; a new load covers them.
          Map<String, DirtyKey> fitting = new LinkedHashMap<>();
          batch.stream()
              .filter(key -> builder.isKey(key.key()))
              .forEach(key -> fitting.put(key.key(), key));
          DocumentBuilder.Built built =
              fitting.isEmpty()
                  ? new DocumentBuilder.Built(List.of(), List.of())
                  : claims.build(List.copyOf(fitting.keySet()));
          return () -> {
            batch.stream().filter(key -> !fitting.containsKey(key.key())).forEach(dirty::done);
            send(fitting, built, claims.checked(), read);
            read.end();
          };
        },
        () -> {
          batch.forEach(dirty::putBack);
          read.end();
        });
  }

  @Override
  public Step offer(Database.Work<Walk.Reading> reading, BitSet ticked, boolean mending) {
    Overlaps.Read read = pageRead != null ? pageRead : overlaps.begin();
    pageRead = read;
    Runnable end =
        () -> {
          if (!builder.hasReadAhead()) {
            read.end();
            pageRead = null;
          }
        };
    return Step.of(
        () -> {
          Walk.Reading page = reading.run();
          return () -> {
            send(page.documents(), ticked, mending, read);
            end.run();
            page.then().run();
          };
        },
        end);
  }

  @Override
  public void build(String key, boolean mending) {
    dirty.addFromWalk(key, mending);
  }

  @Override
  public void suspect(Ledger.Line line) {
    String key = line.sent().key(line.id());
    if (!sync.task.settings().deletes() && !line.sent().isUnconfirmed()) {
      return;
    }
    if (builder.isKey(key)) {
      build(key, true);
    } else {
      records.delete(line, true);
    }
  }

  private void send(
      Map<String, DirtyKey> batch,
      DocumentBuilder.Built built,
      Set<Rival> checked,
      Overlaps.Read read) {
    // The database may spell a key otherwise than it was asked for, as in another letter case.
    Set<String> keys = new HashSet<>(built.keysRead());
    built.documents().forEach(document -> keys.add(document.key()));
    Map<String, Set<Rival>> deferred = deferred(keys.stream(), read);
    List<@Nullable Sent> previous =
        lookUp(
            built.documents(),
            rival ->
                checked.contains(rival) || (rival.owner() == owner && keys.contains(rival.key())),
            deferred);
    Set<String> ids = new HashSet<>();
    for (int i = 0; i < previous.size(); i++) {
      Document next = built.documents().get(i);
      DirtyKey named = batch.get(next.key());

      if (!deferred.containsKey(next.key())) {
        ids.add(next.id());
        Sent sent = send(next, previous.get(i), named != null && named.isRepair());
        if (sent.equals(previous.get(i)) && named != null && !named.isFromWalk()) {
          sync.metrics.suppressed.incrementAndGet();
        }
      }
    }
    read.settle(keys.stream().filter(key -> !deferred.containsKey(key)));
    for (String key : built.keysRead()) {
      DirtyKey named = requireNonNull(batch.remove(key));
      Set<Rival> rivals = deferred.remove(key);
      if (rivals == null) {
        records.deleteOthers(key, ids, named.isRepair());
        dirty.done(named);
      } else {
        long later = sync.task.time().millis() + WAIT_FOR_PLAN_MILLIS;
        dirty.readAgain(named, rivals, canBeRead(rivals) ? Job.NOW : later);
      }
    }
    deferred.forEach((key, rivals) -> dirty.readAgain(key, false, rivals));
    batch.values().forEach(dirty::putBack);
  }

  private void send(List<Document> page, BitSet ticked, boolean mending, Overlaps.Read read) {
    Map<String, Set<Rival>> deferred = deferred(page.stream().map(Document::key), read);
    List<@Nullable Sent> previous = lookUp(page, rival -> false, deferred);
    for (int i = 0; i < page.size(); i++) {
      Sent sent = previous.get(i);
      if (deferred.isEmpty() || !deferred.containsKey(page.get(i).key())) {
        sent = send(page.get(i), sent, mending);
      }
      if (sent != null && sent.owner() == owner) {
        ticked.set(sent.slot());
      }
    }
    deferred.forEach((key, rivals) -> dirty.readAgain(key, mending, rivals));
    read.settle(page.stream().map(Document::key).filter(key -> !deferred.containsKey(key)));
  }

  private Sent send(Document next, @Nullable Sent previous, boolean mending) {
    Rival rival = rival(next, previous);
    if (rival != null) {
      // The id may have gone back to that row since, and a build of it have found nothing to send.
      sync.output.rebuild(rival.owner(), rival.key());
    }
    return records.send(next, previous, mending);
  }

  /** The keys of a read that must be read again, so far without any rivals. */
  private static Map<String, Set<Rival>> deferred(Stream<String> keys, Overlaps.Read read) {
    Map<String, Set<Rival>> deferred = new LinkedHashMap<>();
    Set<String> overtaken = read.overtaken();
    if (!overtaken.isEmpty()) {
      keys.filter(overtaken::contains).forEach(key -> deferred.put(key, new HashSet<>()));
    }
    return deferred;
  }

  /** What the ledger holds for each document. Defers those whose id it has under another row. */
  private List<@Nullable Sent> lookUp(
      List<Document> documents, Predicate<Rival> isChecked, Map<String, Set<Rival>> deferred) {
    sync.task.epoch().tick();
    List<@Nullable Sent> previous = new ArrayList<>(documents.size());
    for (Document next : documents) {
      Sent sent = ledger.get(next.id());
      previous.add(sent);
      Rival rival = rival(next, sent);
      if (rival != null && !isChecked.test(rival)) {
        deferred.computeIfAbsent(next.key(), key -> new HashSet<>()).add(rival);
      }
    }
    return previous;
  }

  private @Nullable Rival rival(Document next, @Nullable Sent held) {
    if (held == null) {
      return null;
    }
    String key = held.key(next.id());
    boolean isNone = held.owner() == owner && (key.equals(next.key()) || !builder.isKey(key));
    return isNone ? null : new Rival(held.owner(), key);
  }

  private boolean canBeRead(Set<Rival> rivals) {
    return rivals.stream()
        .allMatch(rival -> sync.output.writer(rival.owner()).planned().isPresent());
  }
}
