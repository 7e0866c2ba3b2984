package io.rowsync.cli.status;

import com.fasterxml.jackson.annotation.JsonValue;
import io.rowsync.cli.terminal.Failure;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a sink's index differs from its topics, or may do so.
 *
 * @param id of a refused document
 * @param count how many documents it stands for
 */
public record Problem(Kind kind, String index, @Nullable String id, long count, String reason) {

  /** What is amiss. */
  public enum Kind {
    REFUSED,
    /** Several rows give one id. */
    CLASH,
    MISSING,
    EXTRA,
    /** Elasticsearch or the worker does not tell. */
    UNREADABLE,
    /** No document is wrong yet. */
    RETYPED;

    @JsonValue
    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  boolean spoilsTheIndex() {
    return kind != Kind.RETYPED;
  }

  @Override
  public String toString() {
    return Failure.oneLine(
        (index.isEmpty() ? "" : index + ": ")
            + (id == null ? "" : "Document '" + id + "' is set aside. ")
            + reason);
  }
}
