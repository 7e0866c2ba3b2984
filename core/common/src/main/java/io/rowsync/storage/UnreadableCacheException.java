package io.rowsync.storage;

import java.nio.file.Path;

/** A file that an earlier process left has failed, and is deleted. Start again without it. */
public final class UnreadableCacheException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  UnreadableCacheException(Path file, Exception cause) {
    super("Cannot use " + file + ": " + cause.getMessage(), cause);
  }
}
