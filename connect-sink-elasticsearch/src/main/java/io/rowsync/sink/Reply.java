package io.rowsync.sink;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** An answer from the cluster. */
final class Reply {
  static final ObjectMapper JSON = new ObjectMapper();
  static final String PRIVILEGES =
      "The sink needs the index privileges write and manage, or write alone with "
          + SinkConfig.SCHEMA_IGNORE
          + "=true.";

  private static final int MAX_REASON_CHARS = 1000;

  private final int status;
  private final byte[] body;
  private @Nullable JsonNode json;

  Reply(int status, byte[] body) {
    this.status = status;
    this.body = body;
  }

  int status() {
    return status;
  }

  /** The body, or a missing node if it is not JSON. */
  JsonNode json() {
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
  boolean isFromElasticsearch() {
    return status < 300 ? isJson() : json().path("error").isObject();
  }

  /** Whether a bulk request met no error, which its first field tells. */
  boolean isBulkWithoutErrors() {
    try (JsonParser parser = JSON.createParser(body)) {
      return parser.nextToken() == JsonToken.START_OBJECT
          && "errors".equals(parser.nextFieldName())
          && parser.nextToken() == JsonToken.VALUE_FALSE;
    } catch (IOException e) {
      return false;
    }
  }

  Verdict verdict() {
    return Verdict.of(status, status < 300 ? MissingNode.getInstance() : json().path("error"));
  }

  /** The body of a successful answer; otherwise throws what the verdict calls for. */
  JsonNode require(String action) {
    if (verdict() == Verdict.OK && isJson()) {
      return json();
    }
    throw failure(action);
  }

  RuntimeException failure(String action) {
    return failure(verdict(), status, "Cannot " + action + ": " + describe());
  }

  /** A success that is of no use, such as a gateway's maintenance page, is retried as well. */
  static RuntimeException failure(Verdict verdict, int status, String message) {
    return verdict == Verdict.RETRY || verdict == Verdict.OK
        ? new PassingFault(status, message)
        : new ConnectException(status == 403 ? message + " " + PRIVILEGES : message);
  }

  String describe() {
    return describe(status, json().path("error"));
  }

  static String describe(int status, JsonNode error) {
    StringBuilder text = new StringBuilder("HTTP ").append(status);
    for (JsonNode cause = error; cause.isObject(); cause = cause.path("caused_by")) {
      String reason = cause.path("reason").asText("");
      text.append(", ").append(cause.path("type").asText()).append(": ");
      text.append(reason, 0, Math.min(reason.length(), MAX_REASON_CHARS));
    }
    return text.append(status == 413 ? ", larger than the server's limit for a request." : ".")
        .toString();
  }
}
