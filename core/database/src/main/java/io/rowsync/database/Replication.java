package io.rowsync.database;

import java.time.Duration;

/** What a server says of its following another one. */
public sealed interface Replication {
  /** It follows none, or cannot know how far behind it is. */
  record Unknown() implements Replication {}

  /** It tells only a user with this privilege. */
  record Forbidden(String privilege) implements Replication {}

  /** The lag is zero once all that has arrived is applied. */
  record Running(Duration lag) implements Replication {}

  /** The cause is one or more sentences. */
  record Stopped(String cause) implements Replication {}
}
