package io.rowsync.documents.sql;

import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** Reads SQL beside what is expected of it: blank lines part examples, and "=>" their two sides. */
final class Examples {
  private Examples() {}

  /** Line breaks within a side stand for spaces. */
  static Stream<Arguments> of(String text) {
    return Stream.of(text.split("\n\n"))
        .map(example -> example.strip().replaceAll("\\s*\n\\s*", " ").split(" =>\\s*", 2))
        .map(sides -> Arguments.of(sides[0], sides[1]));
  }
}
