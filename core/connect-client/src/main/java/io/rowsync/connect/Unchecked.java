package io.rowsync.connect;

import java.io.IOException;
import java.sql.SQLException;

/** Turns checked failures into a {@link ServerException} that says what was being done. */
public final class Unchecked {
  public interface Call<T> {
    T call() throws IOException, SQLException, InterruptedException;
  }

  public interface Action {
    void run() throws IOException, SQLException, InterruptedException;
  }

  private Unchecked() {}

  public static <T> T get(String what, Call<T> call) {
    try {
      return call.call();
    } catch (IOException | SQLException e) {
      throw new ServerException("Could not " + what, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ServerException("Interrupted while trying to " + what, e);
    }
  }

  public static void run(String what, Action action) {
    get(
        what,
        () -> {
          action.run();
          return true;
        });
  }
}
