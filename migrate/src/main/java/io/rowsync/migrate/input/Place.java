package io.rowsync.migrate.input;

import java.nio.file.Path;

/** A line of one of the user's files. */
public record Place(Path file, int line) {
  public Refusal refuse(String reason) {
    return new Refusal(this, reason);
  }

  @Override
  public String toString() {
    return file + ":" + line;
  }
}
