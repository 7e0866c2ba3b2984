package io.rowsync.cli.collision;

import io.rowsync.cli.collision.Rows.Row;
import io.rowsync.cli.flow.Flow;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.sink.inspect.SinkSettings;

/** Two rows, of different tables or queries, that give one id. */
record Collision(Target target, Row first, Row second) {
  /** One line, with the way to tell the ids apart. */
  String describe() {
    return Failure.oneLine(
        "The id %s in %s is given by both %s and %s, which would overwrite each other. %s"
            .formatted(first.id(), target, first, second, advice()));
  }

  private String advice() {
    Flow flow = second.origin().flow;
    if (!target.isTopic() && flow.sink().destination().settings().hasIdTemplate()) {
      return "Add a field that tells them apart to %s in %s."
          .formatted(SinkSettings.ID_KEY, flow.sink());
    }
    return "Give one of them other ids, as a document whose query selects the like of"
        + " CONCAT('%s-', id) AS _id.".formatted(flow.documents().name());
  }
}
