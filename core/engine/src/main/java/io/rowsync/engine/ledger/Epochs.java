package io.rowsync.engine.ledger;

import java.util.Collections;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * Which records of earlier task starts can be believed: per epoch, the last version that its
 * offsets vouch for. Anything above may be from an aborted transaction or a zombie task.
 *
 * @param since epochs before this one left nothing unconfirmed
 */
public record Epochs(long since, NavigableMap<Long, Long> lastVersions) {
  public static final Epochs NONE = new Epochs(0, Collections.emptyNavigableMap());

  private static final int REMEMBERED = 4;
  private static final Pattern TEXT = Pattern.compile("\\d{1,18}(?:,\\d{1,18}-\\d{1,18})*+");

  /** A version that an epoch has written. */
  record Write(long epoch, long version) {}

  public boolean vouchFor(Entry entry) {
    return vouchFor(new Write(entry.epoch(), entry.version()));
  }

  boolean vouchFor(Write write) {
    return write.epoch < since || write.version <= lastVersions.getOrDefault(write.epoch, 0L);
  }

  Optional<Write> lastWrite() {
    return Optional.ofNullable(lastVersions.lastEntry())
        .map(last -> new Write(last.getKey(), last.getValue()));
  }

  public boolean isEmpty() {
    return lastVersions.isEmpty();
  }

  public long highestVersion() {
    return lastVersions.values().stream().reduce(0L, Math::max);
  }

  /** Adds an epoch's progress. With nothing left unconfirmed, the oldest epochs are forgotten. */
  public Epochs with(long epoch, long lastVersion, boolean allConfirmed) {
    NavigableMap<Long, Long> versions = new TreeMap<>(lastVersions);
    versions.put(epoch, lastVersion);
    long newSince = since;
    while (allConfirmed && versions.size() > REMEMBERED) {
      versions.pollFirstEntry();
      newSince = versions.firstKey();
    }
    return new Epochs(newSince, versions);
  }

  public static Epochs parse(String text) {
    if (!TEXT.matcher(text).matches()) {
      throw new ConnectException("An offset's 'runs' must be left as it was, or left out");
    }
    long[] numbers =
        Pattern.compile("[,-]").splitAsStream(text).mapToLong(Long::parseLong).toArray();
    NavigableMap<Long, Long> versions = new TreeMap<>();
    for (int i = 1; i < numbers.length; i += 2) {
      versions.put(numbers[i], numbers[i + 1]);
    }
    return new Epochs(numbers[0], versions);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder().append(since);
    lastVersions.forEach(
        (epoch, version) -> text.append(',').append(epoch).append('-').append(version));
    return text.toString();
  }
}
