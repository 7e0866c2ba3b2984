package io.rowsync.e2e.sink;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.stack.SearchClient;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;

/** Does something over and over on a thread of its own. Closing it throws what that has thrown. */
final class Repeater implements AutoCloseable {
  private final CompletableFuture<Void> loop;
  private volatile boolean closed;

  /** The work is given the number of its round. */
  Repeater(int pauseMillis, IntConsumer work, Runnable atEnd) {
    loop =
        CompletableFuture.runAsync(
                () -> {
                  for (int round = 0; round == 0 || !closed; round++) {
                    work.accept(round);
                    LockSupport.parkNanos(pauseMillis * 1_000_000L);
                  }
                },
                task -> new Thread(task).start())
            .whenComplete((unused, failure) -> atEnd.run());
  }

  /** A client for which each search must succeed on every shard, and find something. */
  static Repeater searching(SearchClient search, String name) {
    return new Repeater(
        5,
        round -> {
          JsonNode reply = search.http().get("/" + name + "/_search?size=1");
          assertThat(reply.at("/_shards/failed").asInt()).isZero();
          assertThat(reply.at("/hits/hits")).hasSize(1);
        },
        () -> {});
  }

  @Override
  public void close() {
    closed = true;
    loop.join();
  }
}
