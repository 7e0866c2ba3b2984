package io.rowsync.cli.compaction;

import io.rowsync.cli.terminal.Failure;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.storage.internals.log.UnifiedLog;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compacts a broker's partitions in place of Kafka's cleaner. That one cannot see versions, so it
 * must leave the last hour alone. It also keeps each record in its batch, and a batch of one record
 * takes several times the room.
 */
public final class Compactor implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Compactor.class);
  private static final long LOOK_EVERY_MILLIS = 200;
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMinutes(1);

  /** Of all partitions together. */
  private static final long LEAST_WASTE_BYTES = 256 << 10;

  private final Supplier<Collection<UnifiedLog>> partitions;
  private final Map<UnifiedLog, Baseline> baselines = new HashMap<>();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "rowsync-compactor"));
  private Predicate<String> keepsHistory = topic -> false;
  private ToLongFunction<TopicPartition> readByAll = partition -> 0;
  private volatile boolean isStarted;
  private volatile boolean isClosed;

  public Compactor(Supplier<Collection<UnifiedLog>> partitions) {
    this.partitions = partitions;
  }

  /**
   * Has no effect the second time.
   *
   * @param keepsHistory the topics whose sinks need every record, and so get the usual hour
   * @param readByAll the offset from which a sink may still need the deletes, however old
   */
  public void start(Predicate<String> keepsHistory, ToLongFunction<TopicPartition> readByAll) {
    if (!isStarted) {
      isStarted = true;
      this.keepsHistory = keepsHistory;
      this.readByAll = readByAll;
      lookAfter(0);
    }
  }

  /** Tells whether that has worked. If not, it has logged a warning. */
  public synchronized boolean compactWhatIsDue() {
    if (isClosed) {
      return true;
    }
    try {
      Collection<UnifiedLog> all = partitions.get();
      baselines.keySet().retainAll(all);
      List<UnifiedLog> due =
          all.stream()
              .filter(one -> one.config().compact && baseline(one).isOutgrown(one))
              .toList();
      if (due.stream().mapToLong(one -> baseline(one).waste(one)).sum() >= LEAST_WASTE_BYTES) {
        for (UnifiedLog partition : due) {
          compact(partition);
        }
      }
      return true;
    } catch (CancellationException closedMeanwhile) {
      return true;
    } catch (IOException | RuntimeException e) {
      log.warn("Cannot compact the state folder, so it grows: {}", Failure.describe(e));
      return false;
    }
  }

  private Baseline baseline(UnifiedLog partition) {
    return baselines.computeIfAbsent(partition, Baseline::read);
  }

  private void compact(UnifiedLog partition) throws IOException {
    Runnable checkWanted =
        () -> {
          // A topic that is being deleted has a new folder.
          if (isClosed || partition.dir().getName().endsWith("-delete")) {
            throw new CancellationException();
          }
        };
    checkWanted.run();
    boolean keepsRecent = keepsHistory.test(partition.topicPartition().topic());
    long unread = readByAll.applyAsLong(partition.topicPartition());
    Baseline reached = new Compaction(partition, keepsRecent, unread, checkWanted).run();
    baselines.put(partition, reached);
    reached.write(partition);
  }

  private void lookAfter(long millis) {
    if (!isClosed) {
      Future<?> unused =
          timer.schedule(
              () ->
                  lookAfter(
                      compactWhatIsDue() ? LOOK_EVERY_MILLIS : PAUSE_AFTER_FAILURE.toMillis()),
              millis,
              TimeUnit.MILLISECONDS);
    }
  }

  @Override
  public void close() {
    isClosed = true;
    // An interrupt would close the broker's files, so work under way must have ended first.
    synchronized (this) {
      timer.shutdownNow();
      baselines.clear();
    }
  }
}
