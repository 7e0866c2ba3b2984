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
 * <p>Each document has a lane, and a sender holds a lane until its write is settled. So writes to
 * one id stay in order through any number of retries, and others overtake them freely.
 */
public final class WriteQueue {
  private final int maxRecords;
  private final long maxBytes;
  private final SinkMetrics metrics;
  private final Map<Key, Lane> lanes = new HashMap<>();

  /** The lanes that no sender holds. Each has a write waiting. */
  private final Deque<Lane> ready = new ArrayDeque<>();

  private final Deque<Rejection> rejections = new ArrayDeque<>();
  private final Gathering gathering = new Gathering(System.nanoTime());
  private int records;
  private long bytes;
  private @Nullable Throwable failure;

  private record Key(String index, String id) {}

  /** A write that Elasticsearch refused for good. */
  public record Rejection(Write write, String reason) {}

  /** One document's writes, oldest first. */
  private static final class Lane {
    final Key key;
    final Deque<Write> waiting = new ArrayDeque<>(1);
    long waitingSince;
    @Nullable Claim claim;

    Lane(Key key, long now) {
      this.key = key;
      waitingSince = now;
    }
  }

  /** A sender's hold on one write. */
  static final class Claim {
    private final Lane lane;
    private final Write write;
    private boolean revoked;
    private boolean settled;

    private Claim(Lane lane, Write write) {
      this.lane = lane;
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
      Lane lane = lanes.get(key);
      if (lane == null) {
        lane = new Lane(key, now);
        lanes.put(key, lane);
        ready.add(lane);
      }
      append(lane.waiting, write);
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
      Lane lane = ready.removeFirst();
      lane.claim = new Claim(lane, lane.waiting.removeFirst());
      claims.add(lane.claim);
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

  /** Frees the lane; the write holds its offset until {@link #reported}. */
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
    for (Lane lane : lanes.values()) {
      lane.waiting.stream().filter(revoked).forEach(this::forget);
      lane.waiting.removeIf(revoked);
      if (lane.claim != null && revoked.test(lane.claim.write)) {
        lane.claim.revoked = true;
        held.add(lane.claim);
      }
    }
    ready.removeIf(lane -> lane.waiting.isEmpty());
    lanes.values().removeIf(lane -> lane.waiting.isEmpty() && lane.claim == null);
    notifyAll();
    waitQuietly(limit, () -> failure != null || held.stream().allMatch(claim -> claim.settled));
  }

  /** Worked out when offsets are committed, so that a record pays nothing for it. */
  public synchronized Map<TopicPartition, Long> firstUnfinishedOffsets() {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    Consumer<Write> hold =
        write -> offsets.merge(write.partition(), write.firstOffset(), Math::min);
    for (Lane lane : lanes.values()) {
      lane.waiting.forEach(hold);
      if (lane.claim != null && !lane.claim.revoked) {
        hold.accept(lane.claim.write);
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
        lanes.values().stream().mapToLong(lane -> now - lane.waitingSince).max().orElse(0));
  }

  private void release(Claim claim, long now) {
    Lane lane = claim.lane;
    claim.settled = true;
    lane.claim = null;
    if (lane.waiting.isEmpty()) {
      lanes.remove(lane.key);
    } else {
      lane.waitingSince = now;
      ready.add(lane);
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
