package io.rowsync.cli.status;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One table or document of a source, or a whole connector of another kind. Null is "unknown" or
 * "does not apply".
 *
 * @param rows while loading, the rows passed; then the number of documents
 * @param behindSeconds for how long changes have been waiting in the database
 * @param waitingRecords the records in Kafka that a sink has yet to index
 * @param problems of a sink's indices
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
    @Nullable String cause,
    List<Problem> problems) {
  /** Connect's states, and those of a running source's documents. */
  public enum State {
    STARTING,
    LOADING,
    FOLLOWING,
    RETRYING,
    DROPPED,
    RUNNING,
    /** A running sink with an index that differs from its topics. */
    INCOMPLETE,
    PAUSED,
    STOPPED,
    UNASSIGNED,
    FAILED;

    @JsonValue
    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public boolean hasProblem() {
    return state == State.FAILED
        || state == State.RETRYING
        || state == State.DROPPED
        || problems.stream().anyMatch(Problem::spoilsTheIndex);
  }

  Row with(List<Problem> found) {
    State shown = state;
    if (state == State.RUNNING && found.stream().anyMatch(Problem::spoilsTheIndex)) {
      boolean isKnown =
          found.stream()
              .anyMatch(one -> one.spoilsTheIndex() && one.kind() != Problem.Kind.UNREADABLE);
      shown = isKnown ? State.INCOMPLETE : State.RETRYING;
    }
    return new Row(
        connector,
        document,
        shown,
        topic,
        rows,
        estimatedRows,
        behindSeconds,
        waitingRecords,
        cause,
        found);
  }
}
