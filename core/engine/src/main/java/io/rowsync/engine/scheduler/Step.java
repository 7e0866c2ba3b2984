package io.rowsync.engine.scheduler;

import java.sql.SQLException;
import java.util.function.Consumer;

/**
 * A bounded piece of a job, in two parts: queries on a thread of the pool, and then their effect on
 * the task's thread. The first part changes nothing, so a step that fails can be taken again.
 */
@FunctionalInterface
public interface Step {
  /** Runs the queries, and gives what to do with their results. */
  Runnable read() throws SQLException;

  /**
   * Runs on the task's thread in place of the effect, if the step fails or is of no use any more.
   */
  default void abandon() {}

  static Step withoutQueries(Runnable effect) {
    return () -> effect;
  }

  static Step of(Step step, Runnable onAbandon) {
    return new Step() {
      @Override
      public Runnable read() throws SQLException {
        return step.read();
      }

      @Override
      public void abandon() {
        onAbandon.run();
      }
    };
  }

  /** The same step, with its effect handed to other code that may run it. */
  default Step around(Consumer<Runnable> wrapper) {
    return of(
        () -> {
          Runnable effect = read();
          return () -> wrapper.accept(effect);
        },
        this::abandon);
  }

  default Step then(Runnable next) {
    return around(
        effect -> {
          effect.run();
          next.run();
        });
  }
}
