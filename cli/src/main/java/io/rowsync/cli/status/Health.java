package io.rowsync.cli.status;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.cli.status.Row.State;
import io.rowsync.cli.terminal.Failure;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What Connect says of a connector or a task. */
record Health(State state, @Nullable String cause) {
  /** The worst state among the connector and all its tasks. */
  static Health ofConnector(JsonNode status) {
    return worst(status, status.path("tasks").valueStream());
  }

  static Health ofTask(JsonNode status, int id) {
    return worst(
        status, status.path("tasks").valueStream().filter(task -> task.path("id").asInt() == id));
  }

  /** For a document whose parts are in several tasks. */
  Health worse(Health other) {
    return state == State.RUNNING
            || (other.state != State.RUNNING && other.state.compareTo(state) > 0)
        ? other
        : this;
  }

  private static Health worst(JsonNode status, Stream<JsonNode> tasks) {
    Health connector = of(status.path("connector"));
    Health task =
        tasks
            .map(Health::of)
            .max(Comparator.comparing(Health::state))
            .orElse(new Health(State.STARTING, null));
    return connector.state() == State.RUNNING || task.state() == State.FAILED ? task : connector;
  }

  private static Health of(JsonNode part) {
    return switch (part.path("state").asText()) {
      case "FAILED" -> new Health(State.FAILED, Failure.describeTrace(part.path("trace").asText()));
      case "RUNNING" -> new Health(State.RUNNING, null);
      case "PAUSED" -> new Health(State.PAUSED, null);
      case "STOPPED" -> new Health(State.STOPPED, null);
      default -> new Health(State.UNASSIGNED, null);
    };
  }
}
