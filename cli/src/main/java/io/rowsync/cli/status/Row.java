package io.rowsync.cli.status;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One table or document of a source, or a whole connector of another kind. Null is "unknown" or
 * "does not apply".
 *
 * @param rows while loading, the rows passed; then the number of documents
 * @param behindSeconds for how long changes have been waiting in the database
 * @param waitingRecords the records in Kafka that a sink has yet to index
 */
public record Row(
    String connector,
    @Nullable String document,
    State state,
    @Nullable String topic,
    @Nullable Long rows,
    @Nullable Long estimatedRows,
    @Nullable Long behindSeconds,
    @Nullable Long waitingRecords,
    @Nullable String cause) {
  /** Connect's states, and those of a running source's documents. */
  public enum State {
    STARTING,
    LOADING,
    FOLLOWING,
    RETRYING,
    RUNNING,
    PAUSED,
    STOPPED,
    UNASSIGNED,
    FAILED;

    @JsonValue
    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  boolean hasProblem() {
    return state == State.FAILED || state == State.RETRYING;
  }
}
