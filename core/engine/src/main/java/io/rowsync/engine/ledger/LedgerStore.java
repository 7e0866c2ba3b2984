package io.rowsync.engine.ledger;

import com.dynatrace.hash4j.hashing.Hashing;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowsync.engine.ledger.PageFormats.IdType;
import io.rowsync.engine.ledger.PageFormats.NumberType;
import io.rowsync.engine.ledger.PageFormats.OrderedType;
import io.rowsync.engine.ledger.PageFormats.SentType;
import io.rowsync.engine.ledger.PageFormats.TextType;
import io.rowsync.storage.CacheStore;
import io.rowsync.storage.TempFolder;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVMap;
import org.jspecify.annotations.Nullable;

/**
 * Holds a task's ledgers: in memory up to a budget, and past it in a file, which is only a cache of
 * the topics. Each ledger's maps and notes go by its name.
 */
public final class LedgerStore implements AutoCloseable {
  /** Part of the file's name, so that no release opens a file of another format. */
  static final int FORMAT = 1;

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String IDS = "ids ";
  private static final String KEYS = "keys ";
  private static final String HASHES = "hashes ";

  private final CacheStore store;
  private final MVMap<String, String> notes;

  /** The file is kept for the next task with the same identity. */
  public LedgerStore(Path directory, int memoryMegabytes, String identity) {
    String name =
        "ledger%d-%016x".formatted(FORMAT, Hashing.komihash5_0().hashCharsToLong(identity));
    store = new CacheStore(TempFolder.ofSource(directory), memoryMegabytes, name);
    try {
      notes = store.map("notes", new TextType(), new TextType());
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }

  MVMap<String, Sent> entries(String name) {
    return store.map(IDS + name, new IdType(), new SentType());
  }

  MVMap<String, String> idsByKey(String name) {
    return store.map(KEYS + name, new TextType(), new TextType());
  }

  MVMap<String, Long> hashes(String name, KeyOrder order) {
    return store.map(HASHES + name, new OrderedType(order), new NumberType());
  }

  /** Stores a record as JSON, or with null removes it. */
  void save(String name, String item, @Nullable Object value) {
    String key = name + "\n" + item;
    if (value == null) {
      notes.remove(key);
    } else {
      try {
        String json = JSON.writeValueAsString(value);
        if (!json.equals(notes.get(key))) {
          notes.put(key, json);
        }
      } catch (JsonProcessingException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  <T> @Nullable T load(String name, String item, Class<T> type) {
    String json = notes.get(name + "\n" + item);
    try {
      return json == null ? null : JSON.readValue(json, type);
    } catch (JsonProcessingException e) {
      throw DataUtils.newMVStoreException(DataUtils.ERROR_FILE_CORRUPT, "A note is malformed", e);
    }
  }

  <T> T require(String name, String item, Class<T> type) {
    T value = load(name, item, type);
    if (value == null) {
      throw DataUtils.newMVStoreException(DataUtils.ERROR_FILE_CORRUPT, "A note is missing");
    }
    return value;
  }

  /** Removes the maps and notes of the names that match. */
  void drop(Predicate<String> names) {
    for (String map : store.mapNames()) {
      String name = map.substring(map.indexOf(' ') + 1);
      if (!map.equals(name) && names.test(name)) {
        store.remove(
            map.startsWith(IDS)
                ? entries(name)
                : map.startsWith(KEYS) ? idsByKey(name) : hashes(name, KeyOrder.EXACT_TEXT));
      }
    }
    // From name to name, since one can have a note for each of its many ranges.
    for (String key = notes.firstKey(); key != null; ) {
      String name = key.substring(0, key.indexOf('\n'));
      String pastItems = name + (char) ('\n' + 1);
      if (names.test(name)) {
        notes.cursor(key, pastItems, false).forEachRemaining(notes::remove);
      }
      key = notes.ceilingKey(pastItems);
    }
  }

  /** All work on a ledger belongs in here. See {@link CacheStore#pinned}. */
  public <T> T pinned(Supplier<T> work) {
    return store.pinned(work);
  }

  CacheStore file() {
    return store;
  }

  @Override
  public void close() {
    store.close();
  }
}
