package io.rowsync.reader;

import static java.util.Objects.requireNonNull;

import io.rowsync.plugin.Version;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;

/** Reads its share of the shards. */
public final class IndexSourceTask extends SourceTask {
  private @Nullable Reading reading;

  @Override
  public String version() {
    return Version.get();
  }

  @Override
  public void start(Map<String, String> properties) {
    reading = new Reading(new ReaderConfig(properties), context.offsetStorageReader());
  }

  @Override
  public List<SourceRecord> poll() throws InterruptedException {
    return requireNonNull(reading).poll();
  }

  @Override
  public void stop() {
    if (reading != null) {
      reading.close();
    }
  }
}
