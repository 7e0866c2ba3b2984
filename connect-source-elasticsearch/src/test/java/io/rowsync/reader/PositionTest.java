package io.rowsync.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.UniqueElements;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PositionTest {
  private static final Map<String, Object> STORED =
      Map.of(
          "format", 1L,
          "identity", "uuid/hash",
          "floor", 9L,
          "sent", "11-20,22-22",
          "term", 3L,
          "pass_end", 10L,
          "after", "[9007199254740993,null,22]");

  @Test
  void theStoredFormatIsReadAndWrittenUnchanged() {
    assertThat(Position.resume(STORED, "uuid/hash").toOffset()).isEqualTo(STORED);
    assertThat(Position.resume(STORED, "other/hash").toOffset())
        .isEqualTo(Map.of("format", 1L, "identity", "other/hash", "floor", -1L));
  }

  @ParameterizedTest
  @CsvSource({"format, one", "floor, x", "sent, 5-1", "sent, '3-4,1-2'", "sent, 7", "after, {}"})
  void aDamagedOffsetIsRefused(String key, String value) {
    var offset = new HashMap<>(STORED);
    offset.put(key, value);
    Map<String, ?> partition = Map.of("part", "items/0/0");

    assertThatThrownBy(
            () -> new IndexSourceConnector().alterOffsets(Map.of(), Map.of(partition, offset)))
        .hasMessageContaining("Cannot use the offset");
  }

  @Property(seed = "1", tries = 200)
  void rangesHoldExactlyWhatWasAddedInAsFewAsPossible(
      @ForAll @Size(min = 1, max = 30) @UniqueElements List<@LongRange(max = 60) Long> numbers) {
    var ranges = new SentRanges();
    numbers.forEach(ranges::add);
    String[] written = SentRanges.parse(ranges.toString()).toString().split(",", -1);

    assertThat(
            Stream.of(written)
                .map(range -> range.split("-", -1))
                .flatMapToLong(
                    ends ->
                        LongStream.rangeClosed(Long.parseLong(ends[0]), Long.parseLong(ends[1]))))
        .containsExactlyInAnyOrderElementsOf(numbers);
    assertThat(written)
        .hasSize((int) numbers.stream().filter(n -> !numbers.contains(n - 1)).count());
  }

  @Test
  void aNumberSettlesOnlyAfterItHasBeenVisibleForTheWholeWait() {
    var settling = new Settling(Duration.ofNanos(10));

    assertThat(settling.settled(5, 0)).isEqualTo(-1);
    assertThat(settling.settled(8, 9)).isEqualTo(-1);
    assertThat(settling.settled(9, 10)).isEqualTo(5);
    // Another copy of the shard answers, and has less.
    assertThat(settling.settled(4, 30)).isEqualTo(4);
    assertThat(settling.settled(9, 31)).isEqualTo(4);
    assertThat(settling.settled(9, 41)).isEqualTo(9);
  }
}
