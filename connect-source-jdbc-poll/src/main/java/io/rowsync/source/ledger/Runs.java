package io.rowsync.source.ledger;

import java.util.Collections;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * Which records of earlier task starts can be believed: per run, the last version that its offsets
 * vouch for. Anything above may be from an aborted transaction or a zombie task.
 *
 * @param since runs before this one left nothing in doubt
 */
public record Runs(long since, NavigableMap<Long, Long> lastVersions) {
  public static final Runs NONE = new Runs(0, Collections.emptyNavigableMap());

  private static final int REMEMBERED = 4;
  private static final Pattern TEXT = Pattern.compile("\\d{1,18}(?:,\\d{1,18}-\\d{1,18})*+");

  public boolean vouchFor(Entry entry) {
    return entry.run() < since || entry.version() <= lastVersions.getOrDefault(entry.run(), 0L);
  }

  public boolean isEmpty() {
    return lastVersions.isEmpty();
  }

  public long highestVersion() {
    return lastVersions.values().stream().reduce(0L, Math::max);
  }

  /** Adds a run's progress. With nothing left in doubt, the oldest runs are forgotten. */
  public Runs with(long run, long lastVersion, boolean nothingInDoubt) {
    NavigableMap<Long, Long> versions = new TreeMap<>(lastVersions);
    versions.put(run, lastVersion);
    long newSince = since;
    while (nothingInDoubt && versions.size() > REMEMBERED) {
      versions.pollFirstEntry();
      newSince = versions.firstKey();
    }
    return new Runs(newSince, versions);
  }

  public static Runs parse(String text) {
    if (!TEXT.matcher(text).matches()) {
      throw new ConnectException("An offset's 'runs' must be left as it was, or left out");
    }
    long[] numbers =
        Pattern.compile("[,-]").splitAsStream(text).mapToLong(Long::parseLong).toArray();
    NavigableMap<Long, Long> versions = new TreeMap<>();
    for (int i = 1; i < numbers.length; i += 2) {
      versions.put(numbers[i], numbers[i + 1]);
    }
    return new Runs(numbers[0], versions);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder().append(since);
    lastVersions.forEach(
        (run, version) -> text.append(',').append(run).append('-').append(version));
    return text.toString();
  }
}
