package io.rowsync.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;
import org.h2.mvstore.SingleFileStore;
import org.h2.mvstore.type.DataType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sorted maps that stay on the heap up to a budget, and past it go to a file that may be lost. */
public final class CacheStore implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(CacheStore.class);
  private static final int KEYS_PER_PAGE = 128;
  private static final int LEAST_LIVE_PERCENT = 50;

  /** In smaller steps, the store's own records outweigh what it saves. */
  private static final int LEAST_STEP_KILOBYTES = 768;

  /** The store counts unsaved bytes in an int. */
  private static final int MOST_UNSAVED_MEGABYTES = 1024;

  /** Saves nothing until the budget is spent. From then on it saves often, in small steps. */
  private static final class OverflowFile extends SingleFileStore {
    private final int budgetBytes;
    private boolean overflowed;

    OverflowFile(int megabytes) {
      super(Map.of("cacheSize", Math.max(1, megabytes / 2), "cacheConcurrency", 1));
      budgetBytes = Math.min(megabytes, MOST_UNSAVED_MEGABYTES) << 20;
    }

    @Override
    public boolean shouldSaveNow(int unsavedMemory, int autoCommitMemory) {
      overflowed |= unsavedMemory > budgetBytes;
      return overflowed && unsavedMemory > autoCommitMemory;
    }
  }

  private final TempFolder folder;
  private final Path file;
  private final MVStore store;
  private final boolean isKept;
  private final boolean isInherited;
  private long committedVersion;

  /**
   * One whose file no later process reads. Fails at once if the folder cannot be written at all.
   */
  public CacheStore(TempFolder folder, int memoryMegabytes) {
    this(folder, memoryMegabytes, null);
  }

  /** With a name, it opens and keeps that file, unless it is in use or there is no place for it. */
  public CacheStore(TempFolder folder, int memoryMegabytes, @Nullable String name) {
    this.folder = folder;
    Path temporary;
    try {
      temporary = Files.createTempFile(Files.createDirectories(folder.path()), "rowsync-", ".db");
    } catch (IOException e) {
      throw folder.failure(e);
    }
    try {
      Optional<Path> kept =
          name == null ? Optional.empty() : KeptFile.beside(temporary, name + ".db");
      MVStore reopened = kept.map(path -> reopen(path, memoryMegabytes)).orElse(null);
      isKept = reopened != null;
      file = isKept ? kept.orElseThrow() : temporary;
      store = reopened != null ? reopened : open(file, memoryMegabytes);
    } catch (MVStoreException e) {
      throw explained(folder, e);
    } finally {
      // Where open files can be unlinked, even a killed process then leaves nothing behind.
      delete(temporary);
    }
    committedVersion = store.getCurrentVersion();
    isInherited = committedVersion > 0;
  }

  /** Use the map only within {@link #pinned}. */
  public <K, V> MVMap<K, V> map(String name, DataType<K> keys, DataType<V> values) {
    return pinned(
        () -> store.openMap(name, new MVMap.Builder<K, V>().keyType(keys).valueType(values)));
  }

  /**
   * Keeps the pages that the work reads from being overwritten, and then reclaims space.
   *
   * @throws UncheckedIOException if the file has failed, even if the work caught that
   */
  public <T extends @Nullable Object> T pinned(Supplier<T> work) {
    MVStore.TxCounter usage = store.registerVersionUsage();
    try {
      T result = work.get();
      if (store.getPanicException() != null) {
        throw store.getPanicException();
      }
      compact(store.getCurrentVersion() - usage.version);
      return result;
    } catch (RuntimeException e) {
      MVStoreException panic = store.getPanicException();
      MVStoreException failure =
          panic != null ? panic : e instanceof MVStoreException own ? own : null;
      if (failure == null) {
        throw e;
      }
      delete(file);
      throw isInherited ? new UnreadableCacheException(file, failure) : explained(folder, failure);
    } finally {
      store.deregisterVersionUsage(usage);
    }
  }

  public long fileBytes() {
    return store.getFileStore().size();
  }

  public Set<String> mapNames() {
    return store.getMapNames();
  }

  public void remove(MVMap<?, ?> map) {
    store.removeMap(map);
  }

  /** Whether an earlier process has left something in it. */
  public boolean isInherited() {
    return isInherited;
  }

  /** Whether a later process can open what is committed. */
  public boolean canBeKept() {
    return isKept && (((OverflowFile) store.getFileStore()).overflowed || KeptFile.hasRoom(file));
  }

  /**
   * Whether it has saved by itself since the last commit, in the middle of some work, or soon will.
   */
  public boolean needsCommit() {
    return store.getCurrentVersion() != committedVersion
        || ((OverflowFile) store.getFileStore())
            .shouldSaveNow(store.getUnsavedMemory(), store.getAutoCommitMemory() / 2);
  }

  /** Saves all maps together. */
  public void commit() {
    store.commit();
    committedVersion = store.getCurrentVersion();
  }

  /** Commits, and marks the file so that it opens quickly. */
  public void commitAndClose() {
    store.close(0);
  }

  /** Drops what has not been saved. */
  @Override
  public void close() {
    store.closeImmediately();
    if (!isKept) {
      delete(file);
    }
  }

  /** Null if the file is in use, or cannot be written. One that cannot be read is replaced. */
  private static @Nullable MVStore reopen(Path file, int memoryMegabytes) {
    boolean existed = Files.exists(file);
    try {
      return open(file, memoryMegabytes);
    } catch (RuntimeException e) {
      if (e instanceof MVStoreException own && own.getErrorCode() == DataUtils.ERROR_FILE_LOCKED) {
        return null;
      }
      log.warn("Cannot use {}, so it is deleted: {}", file, e.getMessage());
      delete(file);
      return existed && !Files.exists(file) ? reopen(file, memoryMegabytes) : null;
    }
  }

  private static MVStore open(Path file, int memoryMegabytes) {
    OverflowFile overflow = new OverflowFile(memoryMegabytes);
    overflow.open(file.toString(), false, null);
    MVStore store =
        new MVStore.Builder()
            .adoptFileStore(overflow)
            // No threads: with old versions overwritten at once, the store's housekeeper can free
            // a chunk that its writer still needs. It saves on ours when its buffer is full.
            .autoCommitDisabled()
            // A small step keeps each save short, and leaves the budget to the cache.
            .autoCommitBufferSize(Math.max(LEAST_STEP_KILOBYTES, memoryMegabytes * 1024 / 40))
            .keysPerPage(KEYS_PER_PAGE)
            .open();
    // Only the last version is ever recovered, so older ones are overwritten at once.
    store.setRetentionTime(0);
    store.setVersionsToKeep(0);
    return store;
  }

  /** Moves about as much as was saved, which keeps up with the waste and bounds the delay. */
  private void compact(long saves) {
    for (long i = 0; i < saves; i++) {
      if (!store.compact(LEAST_LIVE_PERCENT, store.getAutoCommitMemory())) {
        return;
      }
    }
  }

  private static RuntimeException explained(TempFolder folder, MVStoreException error) {
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof IOException system) {
        return folder.failure(system);
      }
    }
    return error;
  }

  private static void delete(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      log.debug("Cannot delete {} yet", file, e);
    }
  }
}
