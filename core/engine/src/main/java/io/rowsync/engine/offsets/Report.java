package io.rowsync.engine.offsets;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a definition is doing, for those who have only Connect's REST interface. It travels in the
 * offset, so by the time it can be read, every record before it has been written. No task reads it.
 *
 * @param rows while loading, the rows passed; then the number of documents
 * @param written for each partition of the topic, an offset that a sink must reach
 * @param ends for each partition, an offset that a sink passes only by a record sent after this
 * @param behindSince when changes began to wait, if they have waited for long
 * @param trouble the error of a database call that is being retried
 */
public record Report(
    Phase phase,
    long rows,
    long estimatedRows,
    String topic,
    List<Long> written,
    List<Long> ends,
    @Nullable Instant behindSince,
    @Nullable String trouble) {
  /** The stages of a task's start. */
  public enum Phase {
    STARTING,
    LOADING,
    /** The load has ended, with the deletes that it found. */
    FOLLOWING
  }

  public static final String PREFIX = "status.";

  private static final String PHASE = PREFIX + "phase";
  private static final String ROWS = PREFIX + "rows";
  private static final String ESTIMATE = PREFIX + "rows.estimate";
  private static final String TOPIC = PREFIX + "topic";
  private static final String WRITTEN = PREFIX + "written";
  private static final String ENDS = PREFIX + "ends";
  private static final String BEHIND_SINCE = PREFIX + "behind.since";
  private static final String TROUBLE = PREFIX + "trouble";

  public static Optional<Report> parse(Map<String, ?> offset) {
    if (!(offset.get(PHASE) instanceof String phase)) {
      return Optional.empty();
    }
    return Optional.of(
        new Report(
            Phase.valueOf(phase.toUpperCase(Locale.ROOT)),
            offset.get(ROWS) instanceof Number rows ? rows.longValue() : 0,
            offset.get(ESTIMATE) instanceof Number estimate ? estimate.longValue() : 0,
            Objects.toString(offset.get(TOPIC), ""),
            offsets(offset.get(WRITTEN)),
            offsets(offset.get(ENDS)),
            offset.get(BEHIND_SINCE) instanceof String since ? Instant.parse(since) : null,
            offset.get(TROUBLE) instanceof String trouble ? trouble : null));
  }

  /** The report on this part and another together. */
  public Report plus(Report other) {
    return new Report(
        phase == other.phase
            ? phase
            : phase == Phase.LOADING || other.phase == Phase.LOADING
                ? Phase.LOADING
                : Phase.STARTING,
        rows + other.rows,
        estimatedRows + other.estimatedRows,
        topic,
        highest(written, other.written),
        highest(ends, other.ends),
        behindSince == null
                || (other.behindSince != null && other.behindSince.isBefore(behindSince))
            ? other.behindSince
            : behindSince,
        trouble != null ? trouble : other.trouble);
  }

  /** With a part that has yet to report. */
  public Report incomplete() {
    return plus(new Report(Phase.STARTING, 0, 0, topic, List.of(), List.of(), null, null));
  }

  private static List<Long> highest(List<Long> some, List<Long> others) {
    return IntStream.range(0, Math.max(some.size(), others.size()))
        .mapToObj(
            i -> Math.max(i < some.size() ? some.get(i) : 0, i < others.size() ? others.get(i) : 0))
        .toList();
  }

  private static List<Long> offsets(@Nullable Object field) {
    return field instanceof String text && !text.isEmpty()
        ? Stream.of(text.split(",", -1)).map(Long::valueOf).toList()
        : List.of();
  }

  public Map<String, Object> toOffset() {
    Map<String, Object> offset = new LinkedHashMap<>();
    offset.put(PHASE, phase.name().toLowerCase(Locale.ROOT));
    offset.put(ROWS, rows);
    offset.put(ESTIMATE, estimatedRows);
    offset.put(TOPIC, topic);
    offset.put(WRITTEN, written.stream().map(String::valueOf).collect(joining(",")));
    offset.put(ENDS, ends.stream().map(String::valueOf).collect(joining(",")));
    if (behindSince != null) {
      offset.put(BEHIND_SINCE, behindSince.toString());
    }
    if (trouble != null) {
      offset.put(TROUBLE, trouble);
    }
    return offset;
  }
}
