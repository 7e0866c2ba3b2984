package io.rowsync.cli.flow;

import java.time.Duration;

/** Two places in a topic that differ in partition, offset, and every part of their time. */
enum Position {
  NOW(0, System.currentTimeMillis()),
  ANOTHER(1, NOW.timestamp - Duration.parse("P400DT1H1M1.001S").toMillis());

  final int number;
  final long timestamp;

  Position(int number, long timestamp) {
    this.number = number;
    this.timestamp = timestamp;
  }
}
