package io.rowsync.source.db;

import io.rowsync.plugin.Secrets;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How to reach a database, and how long any one call may take. */
public record ConnectionSettings(
    String url, @Nullable String user, @Nullable String password, Duration timeout) {

  @Override
  public String toString() {
    return Secrets.redact(url);
  }
}
