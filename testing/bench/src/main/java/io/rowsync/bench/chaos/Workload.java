package io.rowsync.bench.chaos;

import io.rowsync.connect.ServerException;
import io.rowsync.stack.Sql;
import java.sql.SQLException;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes at a steady rate from a thread of its own, through the database's outages. */
final class Workload implements AutoCloseable {
  private static final int WRITES_BEFORE_START = 1500;
  private static final long PAUSE_MILLIS = 50;
  private static final int WRITES_PER_SLOW_TRANSACTION = 3;

  /** Up to six seconds, which is twice as far as a poll looks back. */
  private static final int LONGEST_TRANSACTION_STEPS = 120;

  /** What the database acknowledged. */
  record Counts(int statements, int lateCommits, int rollbacks) {}

  /** Connects again after a failure. */
  private static final class Session implements AutoCloseable {
    private final Supplier<Sql> connect;
    private @Nullable Sql sql;

    Session(Supplier<Sql> connect) {
      this.connect = connect;
    }

    /** False if the database is down, or another session holds a row or a table. */
    boolean execute(String statement) {
      try {
        if (sql == null) {
          sql = connect.get();
          sql.execute("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
          sql.execute("SET innodb_lock_wait_timeout = 1, lock_wait_timeout = 1");
        }
        sql.execute(statement);
        return true;
      } catch (ServerException e) {
        if (e.getCause() instanceof SQLException cause
            && String.valueOf(cause.getSQLState()).matches("(22|23|42).*")) {
          throw new ServerException("The workload has a wrong statement", e);
        }
        close();
        return false;
      }
    }

    @Override
    public void close() {
      Sql open = sql;
      sql = null;
      if (open != null) {
        open.close();
      }
    }
  }

  private final Random random;
  private final Writes writes;
  private final Session quick;
  private final Session slow;
  private final CompletableFuture<Counts> done = new CompletableFuture<>();
  private volatile boolean stopping;
  private int statements;
  private int lateCommits;
  private int rollbacks;

  /** Returns once there are rows for the first load. */
  Workload(Supplier<Sql> connect, long seed) {
    random = new Random(seed);
    writes = new Writes(random);
    quick = new Session(connect);
    slow = new Session(connect);
    for (int i = 0; i < WRITES_BEFORE_START; i++) {
      write(quick, writes.next());
    }
    var thread = new Thread(this::run, "workload");
    thread.setDaemon(true);
    thread.start();
  }

  /** Returns when the last transaction has ended. */
  Counts finish() {
    close();
    return done.join();
  }

  private void run() {
    try (quick;
        slow) {
      while (!stopping) {
        writeDuringASlowTransaction();
      }
      done.complete(new Counts(statements, lateCommits, rollbacks));
    } catch (InterruptedException | RuntimeException e) {
      done.completeExceptionally(e);
    }
  }

  private void writeDuringASlowTransaction() throws InterruptedException {
    boolean intact = slow.execute("BEGIN");
    for (int i = 0; i < WRITES_PER_SLOW_TRANSACTION; i++) {
      intact &= write(slow, writes.nextOffTheShelves());
    }
    for (int step = random.nextInt(LONGEST_TRANSACTION_STEPS); step >= 0 && !stopping; step--) {
      write(quick, writes.next());
      Thread.sleep(PAUSE_MILLIS);
    }
    if (random.nextInt(4) == 0) {
      rollbacks += slow.execute("ROLLBACK") && intact ? 1 : 0;
    } else {
      lateCommits += slow.execute("COMMIT") && intact ? 1 : 0;
    }
  }

  private boolean write(Session session, String statement) {
    boolean written = session.execute(statement);
    statements += written ? 1 : 0;
    return written;
  }

  @Override
  public void close() {
    stopping = true;
  }
}
