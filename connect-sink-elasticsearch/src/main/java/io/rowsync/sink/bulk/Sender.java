package io.rowsync.sink.bulk;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.elasticsearch.Backoff;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.PassingFault;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.elasticsearch.Verdict;
import io.rowsync.sink.bulk.WriteQueue.Claim;
import io.rowsync.sink.config.SinkConfig;
import io.rowsync.sink.index.Indices;
import io.rowsync.sink.write.Shape;
import io.rowsync.sink.write.Write;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One thread that takes writes from the queue and sends them until each is settled. */
public final class Sender implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(Sender.class);
  private static final Duration WAIT_FOR_LEASE = Duration.ofMillis(250);

  private final WriteQueue queue;
  private final Lease lease;
  private final BulkApi bulk;
  private final Indices indices;
  private final SinkMetrics metrics;
  private final Backoff backoff;
  private final int batchSize;
  private long maxRequestBytes;

  public Sender(
      SinkConfig config,
      WriteQueue queue,
      Lease lease,
      Cluster cluster,
      Indices indices,
      SinkMetrics metrics) {
    this.queue = queue;
    this.lease = lease;
    bulk = new BulkApi(cluster, config.pipeline());
    this.indices = indices;
    this.metrics = metrics;
    backoff = new Backoff(config.connection().firstBackoff());
    batchSize = config.batchSize();
    maxRequestBytes = config.bulkBytes();
  }

  @Override
  public void run() {
    try {
      while (true) {
        deliver(queue.take(batchSize, maxRequestBytes));
      }
    } catch (InterruptedException e) {
      LOG.debug("The task has stopped");
    } catch (RuntimeException | Error e) {
      queue.fail(e);
    }
  }

  private void deliver(List<Claim> claims) throws InterruptedException {
    List<Claim> open = claims;
    while (!open.isEmpty()) {
      stopIfInterrupted();
      try {
        Map<String, String> aliases = new HashMap<>();
        List<Claim> mapped = mapped(open, aliases);
        if (lease.isValid()) {
          send(mapped, aliases);
          backoff.succeeded();
        } else {
          queue.backOff(open, WAIT_FOR_LEASE);
        }
      } catch (PassingFault fault) {
        stopIfInterrupted();
        metrics.retries.increment();
        metrics.lastRetryStatus.set(fault.status());
        boolean progressed = queue.unsettled(open).size() < open.size();
        queue.backOff(open, backoff.failed(fault, progressed));
      }
      open = queue.unsettled(open);
    }
  }

  private static void stopIfInterrupted() throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }

  /** Gets each index ready for its documents, and rejects those that it cannot be mapped for. */
  private List<Claim> mapped(List<Claim> claims, Map<String, String> aliases) {
    record Target(String index, @Nullable Shape shape) {}
    Map<Target, Optional<String>> refusals = new HashMap<>();
    List<Claim> mapped = new ArrayList<>(claims.size());
    for (Claim claim : claims) {
      Optional<String> refusal =
          refusals.computeIfAbsent(
              new Target(claim.write().index(), claim.write().shape()),
              target -> {
                Indices.Prepared prepared = indices.prepare(target.index(), target.shape());
                if (prepared.alias() != null) {
                  // Should the index change in between, the first alias is gone and the writes come
                  // again.
                  aliases.putIfAbsent(target.index(), prepared.alias());
                }
                return prepared.refusal();
              });
      if (refusal.isPresent()) {
        queue.reject(claim, refusal.get());
      } else {
        mapped.add(claim);
      }
    }
    return mapped;
  }

  private void send(List<Claim> claims, Map<String, String> aliases) throws InterruptedException {
    if (claims.isEmpty()) {
      return;
    }
    String index = claims.get(0).write().index();
    String target = aliases.getOrDefault(index, index);
    ByteBuffer body = BulkBody.of(target, aliases, claims.stream().map(Claim::write).toList());
    metrics.requests.increment();
    Reply reply = bulk.send(target, body);
    Verdict verdict = reply.verdict();
    if (verdict == Verdict.OK && BulkApi.isWithoutErrors(reply)) {
      count(claims);
      queue.finish(claims);
    } else if (verdict == Verdict.OK && reply.json().path("items").size() == claims.size()) {
      settle(claims, reply);
    } else if (verdict != Verdict.BAD_RECORD) {
      throw reply.failure("write to index '" + index + "'");
    } else if (claims.size() == 1) {
      queue.reject(claims.get(0), refusal(index, reply.describe()));
    } else {
      if (reply.status() == 413) {
        maxRequestBytes = Math.min(maxRequestBytes, body.limit() / 2);
      }
      // Halving finds a size that fits, or the one record that spoils the request.
      deliver(claims.subList(0, claims.size() / 2));
      deliver(queue.unsettled(claims.subList(claims.size() / 2, claims.size())));
    }
  }

  private void settle(List<Claim> claims, Reply reply) {
    JsonNode items = reply.json().path("items");
    List<Claim> accepted = new ArrayList<>();
    List<Claim> stale = new ArrayList<>();
    RuntimeException failure = null;
    for (int i = 0; i < claims.size(); i++) {
      Claim claim = claims.get(i);
      Write write = claim.write();
      JsonNode item = items.path(i).path(write.action().bulkName());
      int status = item.path("status").asInt(500);
      JsonNode error = item.path("error");
      Verdict verdict = BulkApi.verdict(write, status, error);
      if (verdict == Verdict.RETRY && (status == 404 || status == 400)) {
        indices.lookAgain(write.index());
      }
      if (verdict == Verdict.OK) {
        (status == 409 ? stale : accepted).add(claim);
      } else if (verdict == Verdict.BAD_RECORD) {
        queue.reject(claim, refusal(write.index(), Reply.describe(status, error)));
      } else if (failure == null || (verdict == Verdict.FATAL && failure instanceof PassingFault)) {
        failure =
            reply.failure(
                verdict,
                status,
                "Cannot write to index '%s': %s"
                    .formatted(write.index(), Reply.describe(status, error)));
      }
    }
    count(accepted);
    metrics.stale.add(stale.size());
    queue.finish(accepted);
    queue.finish(stale);
    if (failure != null) {
      throw failure;
    }
  }

  private void count(List<Claim> accepted) {
    long deletes = accepted.stream().filter(claim -> claim.write().json() == null).count();
    metrics.deleted.add(deletes);
    metrics.written.add(accepted.size() - deletes);
  }

  private static String refusal(String index, String reason) {
    return "Index '" + index + "' refused it: " + reason;
  }
}
