package io.rowsync.bench.chaos;

import java.time.Duration;
import java.util.Locale;

/**
 * One blow to one server.
 *
 * @param delay the time since the round's previous fault, or since its start
 * @param length how long the server stays frozen, or dead before it is started again
 */
record Fault(Target target, Kind kind, Duration delay, Duration length) {
  enum Target {
    WORKER_1,
    WORKER_2,
    BROKER,
    DATABASE,
    ELASTICSEARCH;

    @Override
    public String toString() {
      return words(this);
    }
  }

  enum Kind {
    KILL(0, 4),
    /** Ends before anything gives up on the server. */
    SHORT_FREEZE(1, 5),
    /** Outlasts a worker's session, so that its tasks move on and it wakes with zombies. */
    LONG_FREEZE(14, 20),
    /** Also outlasts the timeouts of queries and of Kafka's requests. */
    MINUTE_FREEZE(75, 85);

    final Duration shortest;
    final Duration longest;

    Kind(int shortestSeconds, int longestSeconds) {
      shortest = Duration.ofSeconds(shortestSeconds);
      longest = Duration.ofSeconds(longestSeconds);
    }

    @Override
    public String toString() {
      return words(this);
    }
  }

  static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  @Override
  public String toString() {
    return "%s of %s (%d s)".formatted(kind, target, length.toSeconds());
  }
}
