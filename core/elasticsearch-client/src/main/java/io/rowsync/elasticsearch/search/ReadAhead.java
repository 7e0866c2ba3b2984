package io.rowsync.elasticsearch.search;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.elasticsearch.TransientFault;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * Sends a request that is likely to be needed next, while its caller still reads the last reply.
 * The answer is used only if that very request is then made, so a wrong guess costs only time.
 * Reading a small hit takes 0.4 microseconds beside the server's 1.7, so without this the server
 * would stand idle for a fifth of an export.
 */
final class ReadAhead implements AutoCloseable {
  private record Sent(ObjectNode request, Future<Reply> reply) {}

  private final Function<ObjectNode, Reply> server;
  private final ExecutorService sender = Executors.newSingleThreadExecutor(ReadAhead::daemon);
  private @Nullable Sent guess;

  /** A request must be one that can be repeated. */
  ReadAhead(Function<ObjectNode, Reply> server) {
    this.server = server;
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "rowsync-read-ahead");
    thread.setDaemon(true);
    return thread;
  }

  void expect(ObjectNode request) {
    guess = send(request);
  }

  Reply reply(ObjectNode request) {
    Sent sent = guess != null && guess.request().equals(request) ? guess : send(request);
    guess = null;
    try {
      return sent.reply().get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof TransientFault fault
          ? fault
          : new ConnectException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TransientFault(TransientFault.NO_ANSWER, "The request was cancelled.");
    }
  }

  private Sent send(ObjectNode request) {
    return new Sent(request, sender.submit(() -> server.apply(request)));
  }

  @Override
  public void close() {
    sender.shutdownNow();
  }
}
