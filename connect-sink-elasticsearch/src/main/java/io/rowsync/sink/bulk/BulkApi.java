package io.rowsync.sink.bulk;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.elasticsearch.Verdict;
import io.rowsync.sink.write.Write;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;

/** The bulk endpoint, and what is particular to its replies. */
public final class BulkApi {

  private static final Pattern CURRENT_VERSION = Pattern.compile("current version \\[(\\d{1,19})]");

  private final Cluster cluster;
  private final String pipeline;

  public BulkApi(Cluster cluster, String pipeline) {
    this.cluster = cluster;
    this.pipeline = pipeline;
  }

  public Reply send(String defaultIndex, ByteBuffer body) {
    return cluster.documents().bulk(defaultIndex, pipeline, body);
  }

  /** Whether a request met no error, which the first field of its reply tells. */
  static boolean isWithoutErrors(Reply reply) {
    try (JsonParser parser = reply.parser()) {
      return parser.nextToken() == JsonToken.START_OBJECT
          && "errors".equals(parser.nextFieldName())
          && parser.nextToken() == JsonToken.VALUE_FALSE;
    } catch (IOException e) {
      return false;
    }
  }

  /**
   * The version that a write has lost to, which only the message tells. Its id may hold any text.
   */
  public static long currentVersion(JsonNode error) {
    return CURRENT_VERSION
        .matcher(error.path("reason").asText())
        .results()
        .mapToLong(found -> Long.parseUnsignedLong(found.group(1)))
        .reduce(0, (earlier, later) -> later);
  }

  public static Verdict verdict(Write write, int status, JsonNode error) {
    String type = error.path("type").asText();
    if (status == 404) {
      // A shard that is closing or moving answers 404 too, and still has the document.
      boolean isGone = !error.isObject() || type.equals("index_not_found_exception");
      return isGone && write.action() == Write.Action.DELETE ? Verdict.OK : Verdict.RETRY;
    }
    if (status == 409 && (write.isVersioned() || write.action() == Write.Action.APPEND)) {
      // The index already holds something newer, or the data stream this very record.
      return Verdict.OK;
    }
    // A pipeline's own refusal of a document comes as a server error, and would at every attempt.
    return type.equals("fail_processor_exception") ? Verdict.BAD_RECORD : Verdict.of(status, error);
  }
}
