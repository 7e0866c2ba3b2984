package io.rowsync.source.feed;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The keys waiting to be built, oldest first. A key named many times is built once. */
public final class DirtyKeys {
  /** Each key, and whether only the sweep named it. */
  private final Map<String, Boolean> keys = new LinkedHashMap<>();

  public void add(String key) {
    keys.put(key, false);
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
