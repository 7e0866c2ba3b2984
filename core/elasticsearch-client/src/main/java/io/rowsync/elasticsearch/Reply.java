package io.rowsync.elasticsearch;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** An answer from the cluster. */
public final class Reply {
  /** Keeps every digit of a number, and reads whatever the server accepts as a document. */
  public static final ObjectMapper JSON =
      JsonMapper.builder(
              JsonFactory.builder()
                  .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
                  .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxStringLength(Integer.MAX_VALUE)
                          .maxNameLength(Integer.MAX_VALUE)
                          .maxNestingDepth(2 * StreamReadConstraints.DEFAULT_MAX_DEPTH)
                          .build())
                  .build())
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private static final int MAX_REASON_CHARS = 1000;

  private final int status;
  private final byte[] body;
  private final String privileges;
  private @Nullable JsonNode json;

  Reply(int status, byte[] body, String privileges) {
    this.status = status;
    this.body = body;
    this.privileges = privileges;
  }

  public int status() {
    return status;
  }

  /** Not a copy. */
  public byte[] body() {
    return body;
  }

  /** The body, or a missing node if it is not JSON. */
  public JsonNode json() {
    if (json == null) {
      try {
        json = JSON.readTree(body);
      } catch (IOException e) {
        json = MissingNode.getInstance();
      }
    }
    return json;
  }

  private boolean isJson() {
    return json().isObject();
  }

  /** Other servers, such as Kibana, answer in JSON too, but have no such error object. */
  public boolean isFromElasticsearch() {
    return status < 300 ? isJson() : json().path("error").isObject();
  }

  /** Reads the body without building a tree. */
  public JsonParser parser() throws IOException {
    return JSON.createParser(body);
  }

  public Verdict verdict() {
    return Verdict.of(status, status < 300 ? MissingNode.getInstance() : json().path("error"));
  }

  /** The body of a successful answer; otherwise throws what the verdict calls for. */
  public JsonNode require(String action) {
    if (verdict() == Verdict.OK && isJson()) {
      return json();
    }
    throw failure(action);
  }

  public RuntimeException failure(String action) {
    return failure(verdict(), status, "Cannot " + action + ": " + describe());
  }

  /** A success that is of no use, such as a gateway's maintenance page, is retried as well. */
  public RuntimeException failure(Verdict verdict, int status, String message) {
    return verdict == Verdict.RETRY || verdict == Verdict.OK
        ? new TransientFault(status, message)
        : new ConnectException(status == 403 ? message + " " + privileges : message);
  }

  public String describe() {
    return describe(status, json().path("error"));
  }

  public static String describe(int status, JsonNode error) {
    StringBuilder text = new StringBuilder("HTTP ").append(status);
    // A failed search says only "all shards failed" at the top.
    JsonNode ofShard = error.at("/failed_shards/0/reason");
    for (JsonNode cause = ofShard.isObject() ? ofShard : error;
        cause.isObject();
        cause = cause.path("caused_by")) {
      String reason = cause.path("reason").asText("");
      text.append(", ").append(cause.path("type").asText()).append(": ");
      text.append(reason, 0, Math.min(reason.length(), MAX_REASON_CHARS));
    }
    return text.append(status == 413 ? ", larger than the server's limit for a request." : ".")
        .toString();
  }
}
