package io.rowsync.reader;

import static java.util.stream.Collectors.joining;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A set of sequence numbers, held as ranges such as {@code 0-99,101-101}. */
final class SentRanges {
  /** Each is a clause of every search, and a server may allow as few as 1,024. */
  static final int MAX_RANGES = 250;

  private final NavigableMap<Long, Long> lastByFirst = new TreeMap<>();

  static SentRanges parse(String text) {
    SentRanges ranges = new SentRanges();
    long previous = -1;
    for (String range : text.isEmpty() ? new String[0] : text.split(",", -1)) {
      String[] ends = range.split("-", -1);
      long first = Long.parseLong(ends[0]);
      long last = Long.parseLong(ends[ends.length - 1]);
      if (ends.length != 2 || first <= previous || last < first) {
        throw new IllegalArgumentException("'" + range + "' is not the next of rising ranges");
      }
      ranges.lastByFirst.put(first, last);
      previous = last;
    }
    return ranges;
  }

  boolean isFull() {
    return lastByFirst.size() >= MAX_RANGES;
  }

  /** The number must not be in the set yet. */
  void add(long number) {
    Map.Entry<Long, Long> below = lastByFirst.floorEntry(number);
    long first = below != null && below.getValue() == number - 1 ? below.getKey() : number;
    Long above = lastByFirst.remove(number + 1);
    lastByFirst.put(first, above == null ? number : above);
  }

  /** Forgets the ranges that end at the number or before it. */
  void dropUpTo(long number) {
    lastByFirst.values().removeIf(last -> last <= number);
  }

  /** A query for each range. */
  List<Query> queries() {
    return lastByFirst.entrySet().stream()
        .map(range -> Part.writes(range.getKey() - 1, range.getValue()))
        .toList();
  }

  @Override
  public String toString() {
    return lastByFirst.entrySet().stream()
        .map(range -> range.getKey() + "-" + range.getValue())
        .collect(joining(","));
  }
}
