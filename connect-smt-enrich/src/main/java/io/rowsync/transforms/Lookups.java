package io.rowsync.transforms;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.rowsync.source.plan.Lookup;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The answers to one query, from a cache or else from the database. */
final class Lookups implements AutoCloseable {
  private static final int ENTRY_OVERHEAD_BYTES = 200;

  private final EnrichConfig config;
  private final PatientPool pool;
  private final Cache<List<Object>, byte[]> answers;
  private @Nullable Lookup plan;

  Lookups(EnrichConfig config) {
    this.config = config;
    this.pool = new PatientPool(config.connection());
    this.answers =
        Caffeine.newBuilder()
            .maximumWeight(config.cacheBytes())
            .<List<Object>, byte[]>weigher(Lookups::weight)
            .expireAfterWrite(config.cacheLifetime())
            .executor(Runnable::run)
            .build();
  }

  /** Planned at the first record, so that a task can start during an outage. */
  Lookup plan() {
    if (plan == null) {
      plan = pool.run(database -> Lookup.plan(database, config.query()));
    }
    return plan;
  }

  void forgetPlan() {
    plan = null;
    answers.invalidateAll();
  }

  byte[] fetch(List<Object> values) {
    Lookup lookup = plan();
    return answers.get(
        values,
        absent -> {
          List<Object> bound = values.stream().map(Lookups::forDriver).toList();
          return pool.run(database -> lookup.fetch(database, bound, config.dateTimeZone()));
        });
  }

  @Override
  public void close() {
    pool.close();
  }

  private static Object forDriver(Object value) {
    if (!(value instanceof ByteBuffer buffer)) {
      return value;
    }
    byte[] bytes = new byte[buffer.remaining()];
    buffer.duplicate().get(bytes);
    return bytes;
  }

  private static int weight(List<Object> values, byte[] json) {
    int weight = ENTRY_OVERHEAD_BYTES + json.length;
    for (Object value : values) {
      weight +=
          value instanceof ByteBuffer bytes ? bytes.capacity() : 2 * value.toString().length();
    }
    return weight;
  }
}
