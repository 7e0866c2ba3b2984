package io.rowsync.engine.parts;

import io.rowsync.database.SqlType;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the keys that divide a table into ranges with equally many rows. */
final class Quantiles {
  /** A range is then off by a sixteenth at most. */
  private static final int LEAST_MARKS_PER_PART = 16;

  private static final int LEAST_STRIDE = 8;
  private static final int SAMPLES = 512;
  private static final int MOST_KEYS_PER_SAMPLE = 500;
  private static final int SAMPLED_ONE_IN = 20;

  /** No stretch of integers holds more rows than keys, so samples this full can hide little. */
  private static final double LEAST_DENSITY = 0.4;

  private final MainTable table;
  private final int parts;

  Quantiles(MainTable table, int parts) {
    this.table = table;
    this.parts = parts;
  }

  /** The last key of each range; none if there are too few rows to go by. */
  List<String> find() throws SQLException {
    Optional<String> last = table.lastKeyAfter(null);
    // An ENUM is ordered by its labels, which can be moved.
    if (last.isEmpty()
        || table.key().columns().stream().anyMatch(column -> column.type() == SqlType.ENUM)) {
      return List.of();
    }
    List<String> bounds = table.hasIntegerKey() ? bySamples(last.get()) : List.of();
    long stride = table.estimatedRows() / (4L * mostMarks());
    if (bounds.isEmpty() && stride > LEAST_STRIDE) {
      bounds = byCounting((int) stride);
    }
    if (bounds.isEmpty()) {
      bounds = byCounting(LEAST_STRIDE);
    }
    if (bounds.isEmpty()) {
      return bounds;
    }
    // Rows may have come and gone meanwhile, and the bounds must still rise.
    String highest = bounds.get(bounds.size() - 1);
    return Stream.concat(bounds.stream(), Stream.of(table.lastKeyAfter(highest).orElse(highest)))
        .toList();
  }

  /** Counts the rows in short stretches of the keys. Empty unless those are dense. */
  private List<String> bySamples(String lastKey) throws SQLException {
    BigInteger first = new BigInteger(table.keyAfter(null, 0).orElse(lastKey));
    BigInteger span = new BigInteger(lastKey).subtract(first);
    long stratum = span.bitLength() < Long.SIZE ? span.longValue() / SAMPLES : 0;
    long width = Math.min(MOST_KEYS_PER_SAMPLE, stratum / SAMPLED_ONE_IN);
    if (width == 0) {
      return List.of();
    }
    SplittableRandom random = new SplittableRandom(stratum);
    long[] rows = new long[SAMPLES];
    long total = 0;
    for (int i = 0; i < SAMPLES; i++) {
      BigInteger after =
          first.add(BigInteger.valueOf(i * stratum + random.nextLong(stratum - width)));
      rows[i] = table.count(after.toString(), after.add(BigInteger.valueOf(width)).toString());
      total += rows[i];
    }
    List<String> bounds = new ArrayList<>();
    long passed = 0;
    for (int i = 0; i < SAMPLES && total >= LEAST_DENSITY * SAMPLES * width; i++) {
      while (bounds.size() < parts - 1
          && (passed + rows[i]) * parts > total * (bounds.size() + 1)) {
        double within = ((double) total * (bounds.size() + 1) / parts - passed) / rows[i];
        bounds.add(
            first.add(BigInteger.valueOf(i * stratum + (long) (within * stratum))).toString());
      }
      passed += rows[i];
    }
    return bounds;
  }

  /** Passes once through the index, and keeps a key for each stride. Empty if those are too few. */
  private List<String> byCounting(int firstStride) throws SQLException {
    List<String> marks = new ArrayList<>();
    int stride = firstStride;
    for (Optional<String> next = table.keyAfter(null, stride - 1);
        next.isPresent();
        next = table.keyAfter(next.get(), stride - 1)) {
      marks.add(next.get());
      if (marks.size() == mostMarks()) {
        List<String> all = marks;
        marks =
            IntStream.range(0, all.size() / 2)
                .mapToObj(i -> all.get(2 * i + 1))
                .collect(Collectors.toCollection(ArrayList::new));
        stride *= 2;
      }
    }
    List<String> found = marks;
    return found.size() < LEAST_MARKS_PER_PART * parts
        ? List.of()
        : IntStream.range(1, parts)
            .mapToObj(part -> found.get((int) Math.round((found.size() + 0.5) * part / parts) - 1))
            .toList();
  }

  private int mostMarks() {
    return 4 * LEAST_MARKS_PER_PART * parts;
  }
}
