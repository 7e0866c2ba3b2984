package io.rowsync.record;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers work that depends on a record's schema or header alone. Records come in runs of one
 * kind, so the last key is tried before any is hashed. Not for several threads.
 */
public final class Memo<K, V> {
  private static final int MAX_ENTRIES = 1000;

  private final Function<K, V> compute;
  private final Map<K, V> entries = new HashMap<>();
  private @Nullable K lastKey;
  private @Nullable V lastValue;

  public Memo(Function<K, V> compute) {
    this.compute = compute;
  }

  public V get(K key) {
    V value = lastValue;
    if (value == null || !key.equals(lastKey)) {
      if (entries.size() > MAX_ENTRIES) {
        entries.clear();
      }
      value = entries.computeIfAbsent(key, compute);
      lastValue = value;
    }
    lastKey = key;
    return value;
  }
}
