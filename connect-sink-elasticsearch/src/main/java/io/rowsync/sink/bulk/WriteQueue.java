package io.rowsync.sink.bulk;

import io.rowsync.sink.write.Write;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * The writes that Elasticsearch has not yet accepted, shared by the task's thread and the senders.
 *
 * <p>Each document has its own queue, which one sender holds until its write is settled. So writes
 * to one id stay in order through any number of retries, and others overtake them freely.
 */
public final class WriteQueue {
  private final int maxRecords;
  private final long maxBytes;
  private final SinkMetrics metrics;
  private final Map<Key, KeyQueue> byKey = new HashMap<>();

  /** The queues that no sender holds. Each has a write waiting. */
  private final Deque<KeyQueue> ready = new ArrayDeque<>();

  private final Deque<Rejection> rejections = new ArrayDeque<>();
  private final Gathering gathering = new Gathering(System.nanoTime());
  private int records;
  private long bytes;
  private @Nullable Throwable failure;

  private record Key(String index, String id) {}

  /** A write that Elasticsearch refused for good. */
  public record Rejection(Write write, String reason) {}

  /** One document's writes, oldest first. */
  private static final class KeyQueue {
    final Key key;
    final Deque<Write> waiting = new ArrayDeque<>(1);
    long waitingSince;
    @Nullable Claim claim;

    KeyQueue(Key key, long now) {
      this.key = key;
      waitingSince = now;
    }
  }

  /** A sender's hold on one write. */
  static final class Claim {
    private final KeyQueue queue;
    private final Write write;
    private boolean revoked;
    private boolean settled;

    private Claim(KeyQueue queue, Write write) {
      this.queue = queue;
      this.write = write;
    }

    Write write() {
      return write;
    }
  }

  public WriteQueue(int maxRecords, long maxBytes, SinkMetrics metrics) {
    this.maxRecords = maxRecords;
    this.maxBytes = maxBytes;
    this.metrics = metrics;
  }

  /** Takes the writes even when full: the caller then stops reading. */
  public synchronized void add(List<Write> writes) {
    long now = System.nanoTime();
    for (Write write : writes) {
      Key key = new Key(write.index(), write.orderedAs());
      KeyQueue queue = byKey.get(key);
      if (queue == null) {
        queue = new KeyQueue(key, now);
        byKey.put(key, queue);
        ready.add(queue);
      }
      append(queue.waiting, write);
    }
    if (!writes.isEmpty()) {
      gathering.added(writes.size(), now);
      notifyAll();
    }
  }

  private void append(Deque<Write> waiting, Write write) {
    if (!waiting.isEmpty() && write.losesTo(waiting.getLast())) {
      metrics.stale.increment();
      return;
    }
    Write latest = write;
    while (!waiting.isEmpty() && write.supersedes(waiting.getLast())) {
      latest = latest.standingFor(waiting.getLast());
      forget(waiting.removeLast());
      metrics.collapsed.increment();
    }
    waiting.add(latest);
    records++;
    bytes += write.memory();
  }

  /** Waits for a write, then takes what is there, at most one for each document. */
  synchronized List<Claim> take(int maxCount, long maxRequestBytes) throws InterruptedException {
    while (!hasReady() || shouldGather(maxCount)) {
      long nanos = hasReady() ? gathering.nanosToWait(System.nanoTime()) : Long.MAX_VALUE;
      TimeUnit.NANOSECONDS.timedWait(this, nanos);
    }
    gathering.requested(System.nanoTime());
    List<Claim> claims = new ArrayList<>(Math.min(maxCount, ready.size()));
    long requestBytes = 0;
    while (!ready.isEmpty() && claims.size() < maxCount) {
      requestBytes += BulkBody.bytesFor(ready.getFirst().waiting.getFirst());
      if (requestBytes > maxRequestBytes && !claims.isEmpty()) {
        break;
      }
      KeyQueue queue = ready.removeFirst();
      queue.claim = new Claim(queue, queue.waiting.removeFirst());
      claims.add(queue.claim);
    }
    return claims;
  }

  /** Waiting must not hold up the consumer, so it stops well before the queue is full. */
  private boolean shouldGather(int maxCount) {
    return ready.size() < maxCount
        && records < maxRecords / 2
        && bytes < maxBytes / 2
        && gathering.nanosToWait(System.nanoTime()) > 0;
  }

  synchronized boolean hasReady() {
    return !ready.isEmpty();
  }

  /** Ends writes that need no further attempt. */
  synchronized void finish(List<Claim> claims) {
    long now = System.nanoTime();
    for (Claim claim : claims) {
      forget(claim.write);
      release(claim, now);
    }
    notifyAll();
  }

  /** Frees the document's queue; the write holds its offset until {@link #reported}. */
  synchronized void reject(Claim claim, String reason) {
    if (claim.revoked) {
      forget(claim.write);
    } else {
      rejections.add(new Rejection(claim.write, reason));
    }
    release(claim, System.nanoTime());
    notifyAll();
  }

  /** Those of the claims that are still to be sent. Revoked ones are given up here. */
  synchronized List<Claim> unsettled(List<Claim> claims) {
    List<Claim> open = new ArrayList<>();
    for (Claim claim : claims) {
      if (claim.revoked && !claim.settled) {
        finish(List.of(claim));
      } else if (!claim.settled) {
        open.add(claim);
      }
    }
    return open;
  }

  /** Sleeps before a retry, but not while a rebalance waits for the claims. */
  synchronized void backOff(List<Claim> claims, Duration pause) throws InterruptedException {
    waitUntil(pause, () -> claims.stream().anyMatch(claim -> claim.revoked && !claim.settled));
  }

  public synchronized List<Rejection> rejections() {
    return List.copyOf(rejections);
  }

  /** Call in the order of {@link #rejections}. */
  public synchronized void reported(Rejection rejection) {
    rejections.removeFirst();
    forget(rejection.write());
  }

  /** Whether there is room, after waiting for it. Stops early when the caller has work to do. */
  public synchronized boolean awaitRoom(Duration limit) {
    waitQuietly(limit, () -> hasRoom() || failure != null || !rejections.isEmpty());
    return hasRoom();
  }

  private boolean hasRoom() {
    return records < maxRecords && bytes < maxBytes;
  }

  /** Drops the partitions' writes, and waits until no sender holds one. */
  public synchronized void revoke(Set<TopicPartition> partitions, Duration limit) {
    Predicate<Write> revoked = write -> partitions.contains(write.partition());
    rejections.stream().map(Rejection::write).filter(revoked).forEach(this::forget);
    rejections.removeIf(rejection -> revoked.test(rejection.write()));
    List<Claim> held = new ArrayList<>();
    for (KeyQueue queue : byKey.values()) {
      queue.waiting.stream().filter(revoked).forEach(this::forget);
      queue.waiting.removeIf(revoked);
      if (queue.claim != null && revoked.test(queue.claim.write)) {
        queue.claim.revoked = true;
        held.add(queue.claim);
      }
    }
    ready.removeIf(queue -> queue.waiting.isEmpty());
    byKey.values().removeIf(queue -> queue.waiting.isEmpty() && queue.claim == null);
    notifyAll();
    waitQuietly(limit, () -> failure != null || held.stream().allMatch(claim -> claim.settled));
  }

  /** Worked out when offsets are committed, so that a record pays nothing for it. */
  public synchronized Map<TopicPartition, Long> firstUnfinishedOffsets() {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    Consumer<Write> hold =
        write -> offsets.merge(write.partition(), write.firstOffset(), Math::min);
    for (KeyQueue queue : byKey.values()) {
      queue.waiting.forEach(hold);
      if (queue.claim != null && !queue.claim.revoked) {
        hold.accept(queue.claim.write);
      }
    }
    rejections.forEach(rejection -> hold.accept(rejection.write()));
    return offsets;
  }

  /**
   * Records why a sender ended. Its claims stay, and so keep their offsets from being committed.
   */
  synchronized void fail(Throwable cause) {
    if (failure == null) {
      failure = cause;
    }
    notifyAll();
  }

  public synchronized void throwIfFailed() {
    if (failure != null) {
      throw new ConnectException(failure.getMessage(), failure);
    }
  }

  public synchronized int records() {
    return records;
  }

  synchronized long bytes() {
    return bytes;
  }

  synchronized long oldestAgeMillis() {
    long now = System.nanoTime();
    return TimeUnit.NANOSECONDS.toMillis(
        byKey.values().stream().mapToLong(queue -> now - queue.waitingSince).max().orElse(0));
  }

  private void release(Claim claim, long now) {
    KeyQueue queue = claim.queue;
    claim.settled = true;
    queue.claim = null;
    if (queue.waiting.isEmpty()) {
      byKey.remove(queue.key);
    } else {
      queue.waitingSince = now;
      ready.add(queue);
    }
  }

  private void forget(Write write) {
    records--;
    bytes -= write.memory();
  }

  private synchronized void waitUntil(Duration limit, BooleanSupplier done)
      throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!done.getAsBoolean() && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
  }

  private void waitQuietly(Duration limit, BooleanSupplier done) {
    try {
      waitUntil(limit, done);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
