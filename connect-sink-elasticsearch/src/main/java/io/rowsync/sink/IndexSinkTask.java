package io.rowsync.sink;

import io.rowsync.plugin.Version;
import io.rowsync.sink.config.SinkConfig;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.jspecify.annotations.Nullable;

/** Hands Connect's calls to a {@link Sink}. */
public final class IndexSinkTask extends SinkTask {
  private @Nullable Sink sink;

  @Override
  public String version() {
    return Version.get();
  }

  @Override
  public void start(Map<String, String> properties) {
    sink = new Sink(new SinkConfig(properties), context);
  }

  @Override
  public void open(Collection<TopicPartition> partitions) {
    Objects.requireNonNull(sink).assign(partitions);
  }

  @Override
  public void put(Collection<SinkRecord> records) {
    Objects.requireNonNull(sink).put(records);
  }

  @Override
  public Map<TopicPartition, OffsetAndMetadata> preCommit(
      Map<TopicPartition, OffsetAndMetadata> consumed) {
    return Objects.requireNonNull(sink).committable(consumed);
  }

  @Override
  public void close(Collection<TopicPartition> partitions) {
    Objects.requireNonNull(sink).revoke(partitions);
  }

  @Override
  public void stop() {
    if (sink != null) {
      sink.close();
    }
  }
}
