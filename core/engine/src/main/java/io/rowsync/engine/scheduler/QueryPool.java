package io.rowsync.engine.scheduler;

import io.rowsync.database.Database;
import java.util.concurrent.CompletableFuture;

/** Runs queries away from the task's thread. */
public interface QueryPool {
  /** How much work it can run at once. */
  int size();

  <T> CompletableFuture<T> submit(Database.Work<T> work);
}
