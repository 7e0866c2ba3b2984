package io.rowsync.elasticsearch.search;

import org.apache.kafka.connect.errors.ConnectException;

/** A point in time or a scroll cannot go on. What it has handed out is only part of the result. */
public final class ContextLost extends ConnectException {
  private static final long serialVersionUID = 1;

  ContextLost(Search search, String cause) {
    super("Cannot " + search.action() + " to the end: " + cause);
  }

  static ContextLost expired(Search search) {
    return new ContextLost(
        search,
        "the server no longer has the search. It was left for longer than its keep-alive, a node restarted, or the index was deleted.");
  }
}
