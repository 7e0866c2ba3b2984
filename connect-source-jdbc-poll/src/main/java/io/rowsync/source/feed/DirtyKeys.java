package io.rowsync.source.feed;

import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The keys waiting to be built, oldest first. A key named many times is built once. */
public final class DirtyKeys {
  /** A change whose keys a feed cannot name, and what must be walked to find them. */
  public enum Unnamed {
    /** Rows of the main table may be gone: sweep the keys soon. */
    DELETES,
    /** Some documents may differ: sweep them soon. */
    CHANGES,
    /** Any document may differ: walk them all at full speed. */
    EVERYTHING,
    /** A table's definition may differ: plan again. */
    SCHEMA
  }

  private final Set<Unnamed> unnamed = EnumSet.noneOf(Unnamed.class);

  /** Each key, and whether only the sweep named it. */
  private final Map<String, Boolean> keys = new LinkedHashMap<>();

  public void add(String key) {
    keys.put(key, false);
  }

  public void add(Unnamed change) {
    unnamed.add(change);
  }

  /** Whether such a change was added since this was last asked. */
  public boolean take(Unnamed change) {
    return unnamed.remove(change);
  }

  public void addFromSweep(String key) {
    keys.putIfAbsent(key, true);
  }

  public boolean isFromSweep(String key) {
    return keys.getOrDefault(key, false);
  }

  public boolean isEmpty() {
    return keys.isEmpty();
  }

  /** The oldest keys. They stay dirty until removed, so a failed build loses none. */
  public List<String> oldest(int count) {
    return keys.keySet().stream().limit(count).toList();
  }

  public void removeAll(Collection<String> built) {
    built.forEach(keys::remove);
  }
}
