package io.rowsync.sink.inspect;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.elasticsearch.Verdict;
import io.rowsync.sink.bulk.BulkApi;
import io.rowsync.sink.bulk.BulkBody;
import io.rowsync.sink.config.SinkConfig;
import io.rowsync.sink.index.Indices;
import io.rowsync.sink.write.Shape;
import io.rowsync.sink.write.Write;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Maps an index as the sink does, and writes whole documents that lose to any higher version. */
public final class VersionedWriter {
  private static final TopicPartition NO_PARTITION = new TopicPartition("", 0);

  /** No call but a refused write tells the version of a deleted document. */
  private static final Pattern CURRENT_VERSION = Pattern.compile("current version \\[(\\d{1,18})]");

  private final BulkApi bulk;
  private final Indices indices;
  private final String index;

  /** A write that takes effect unless the index holds a higher version. */
  public record Change(Indexed document, long version) {}

  /**
   * What became of a change.
   *
   * @param higherVersion the version that it lost to; else 0
   */
  public record Outcome(Verdict verdict, String reason, long higherVersion) {}

  VersionedWriter(Cluster cluster, SinkConfig config, String index) {
    this.bulk = new BulkApi(cluster, config.pipeline());
    this.indices = new Indices(cluster, config);
    this.index = index;
  }

  /** Creates the index if there is none, unless the sink leaves that to Elasticsearch. */
  public void create() {
    indices.prepare(index, null);
  }

  /** One request, which is not repeated. The outcomes are in the order of the changes. */
  public List<Outcome> write(List<Change> changes) {
    Map<String, String> aliases = new HashMap<>();
    List<Write> writes = changes.stream().map(this::toWrite).toList();
    changes.stream()
        .map(Change::document)
        .filter(document -> !document.isDelete())
        .map(Indexed::shape)
        .distinct()
        .forEach(shape -> prepare(shape, aliases));
    Reply reply = bulk.send(index, BulkBody.of(index, aliases, writes));
    String action = "write to index '" + index + "'";
    JsonNode items = reply.require(action).path("items");
    if (items.size() != writes.size()) {
      throw reply.failure(action);
    }
    List<Outcome> outcomes = new ArrayList<>();
    for (Write write : writes) {
      JsonNode item = items.path(outcomes.size()).path(write.action().bulkName());
      int status = item.path("status").asInt(500);
      String reason = Reply.describe(status, item.path("error"));
      Verdict verdict =
          status == 409 ? Verdict.RETRY : BulkApi.verdict(write, status, item.path("error"));
      if (verdict == Verdict.FATAL) {
        throw reply.failure(verdict, status, "Cannot " + action + ": " + reason);
      }
      outcomes.add(new Outcome(verdict, reason, status == 409 ? currentVersion(reason) : 0));
    }
    return outcomes;
  }

  /** The id comes first in the message, and may hold any text. */
  private static long currentVersion(String reason) {
    long version = 0;
    for (Matcher found = CURRENT_VERSION.matcher(reason); found.find(); ) {
      version = Long.parseLong(found.group(1));
    }
    return version;
  }

  private void prepare(@Nullable Shape shape, Map<String, String> aliases) {
    Indices.Prepared prepared = indices.prepare(index, shape);
    if (prepared.refusal().isPresent()) {
      throw new ConnectException(prepared.refusal().get());
    }
    if (prepared.alias() != null) {
      aliases.putIfAbsent(index, prepared.alias());
    }
  }

  private Write toWrite(Change change) {
    Indexed document = change.document();
    return new Write(
        null,
        NO_PARTITION,
        0,
        document.isDelete() ? Write.Action.DELETE : Write.Action.INDEX,
        index,
        document.id(),
        document.routing().isEmpty() ? null : document.routing(),
        change.version(),
        document.isDelete() ? null : document.json(),
        document.shape(),
        0,
        0);
  }
}
