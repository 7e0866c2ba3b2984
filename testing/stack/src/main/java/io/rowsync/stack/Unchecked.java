package io.rowsync.stack;

import java.io.IOException;
import java.sql.SQLException;

/** Turns checked failures into a {@link StackException} that says what was being done. */
final class Unchecked {
  interface Call<T> {
    T call() throws IOException, SQLException, InterruptedException;
  }

  interface Action {
    void run() throws IOException, SQLException, InterruptedException;
  }

  private Unchecked() {}

  static <T> T get(String what, Call<T> call) {
    try {
      return call.call();
    } catch (IOException | SQLException e) {
      throw new StackException("Could not " + what, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StackException("Interrupted while trying to " + what, e);
    }
  }

  static void run(String what, Action action) {
    get(
        what,
        () -> {
          action.run();
          return true;
        });
  }
}
