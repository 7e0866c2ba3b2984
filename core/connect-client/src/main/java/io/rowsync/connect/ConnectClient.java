package io.rowsync.connect;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Kafka Connect's REST interface. */
public final class ConnectClient {
  private static final Duration LIMIT = Duration.ofMinutes(2);

  private final Http http;

  public ConnectClient(String url) {
    this(new Http(url));
  }

  public ConnectClient(Http http) {
    this.http = http;
  }

  /** For requests that have no method here. */
  public Http http() {
    return http;
  }

  public List<String> names() {
    return request("GET", "/connectors", null).valueStream().map(JsonNode::asText).toList();
  }

  public void create(ConnectorConfig connector) {
    request("POST", "/connectors", connector);
  }

  /** Creates the connector, or replaces its config. */
  public void update(ConnectorConfig connector) {
    request("PUT", path(connector.name()) + "/config", connector.config());
  }

  public void delete(String name) {
    request("DELETE", path(name), null);
  }

  public void deleteIfPresent(String name) {
    Http.Reply reply = afterRebalance("DELETE", path(name), null);
    if (reply.status() != 404) {
      reply.orThrow();
    }
  }

  /** Restarts the connector's tasks, and returns when they have been stopped and started. */
  public void restartTasks(String name) {
    for (JsonNode task : status(name).path("tasks")) {
      request("POST", path(name) + "/tasks/" + task.path("id").asInt() + "/restart", null);
    }
  }

  /** The config as it was given, placeholders included, if there is such a connector. */
  public Optional<ConnectorConfig> config(String name) {
    Http.Reply reply = afterRebalance("GET", path(name) + "/config", null);
    if (reply.status() == 404) {
      return Optional.empty();
    }
    return Optional.of(ConnectorConfig.of(name, orThrow(reply)));
  }

  /** The config of each task, in the order of their ids. */
  public List<ConnectorConfig> taskConfigs(String name) {
    return request("GET", path(name) + "/tasks", null)
        .valueStream()
        .sorted(Comparator.comparingInt(task -> task.at("/id/task").asInt()))
        .map(task -> ConnectorConfig.of(name, task.path("config")))
        .toList();
  }

  /** The committed offsets. */
  public JsonNode offsets(String name) {
    return request("GET", path(name) + "/offsets", null).path("offsets");
  }

  /** The connector's status, or a missing node if it has none yet. */
  public JsonNode status(String name) {
    Http.Reply reply = http.send("GET", path(name) + "/status", null);
    return reply.status() == 404 ? Json.MAPPER.missingNode() : reply.orThrow();
  }

  /** The stack trace of the connector or of one of its tasks, if one has failed. */
  public Optional<String> failure(String name) {
    return parts(status(name))
        .filter(part -> hasState(part, "FAILED"))
        .map(part -> part.path("trace").asText())
        .findFirst();
  }

  public void throwIfFailed(String name) {
    failure(name)
        .ifPresent(
            trace -> {
              throw new ServerException("Connector " + name + " failed: " + trace);
            });
  }

  /** Returns when the connector has tasks and all of them run; throws if one fails. */
  public void awaitRunning(String name) {
    Wait.until(
        LIMIT,
        () -> {
          throwIfFailed(name);
          JsonNode status = status(name);
          return !status.path("tasks").isEmpty()
              && parts(status).allMatch(part -> hasState(part, "RUNNING"));
        },
        () -> name + " is not running: " + status(name));
  }

  /** The errors that validation finds, by key, one a line. */
  public Map<String, String> validate(ConnectorConfig connector) {
    ConnectorConfig named = connector.with("name", connector.name());
    String plugin = Http.segment(named.config().getOrDefault("connector.class", ""));
    var errors = new TreeMap<String, String>();
    for (JsonNode key :
        request("PUT", "/connector-plugins/" + plugin + "/config/validate", named.config())
            .path("configs")) {
      JsonNode messages = key.at("/value/errors");
      if (!messages.isEmpty()) {
        errors.put(
            key.at("/value/name").asText(),
            messages.valueStream().map(JsonNode::asText).collect(Collectors.joining("\n")));
      }
    }
    return errors;
  }

  /** Any other request. It waits out a rebalance, and throws Connect's message on an error. */
  public JsonNode request(String method, String path, @Nullable Object body) {
    return orThrow(afterRebalance(method, path, body));
  }

  private static JsonNode orThrow(Http.Reply reply) {
    if (reply.isSuccess() || !reply.body().startsWith("{\"error_code\"")) {
      return reply.orThrow();
    }
    String message = reply.json().path("message").asText();
    return new Http.Reply(reply.request(), reply.status(), message).orThrow();
  }

  private Http.Reply afterRebalance(String method, String path, @Nullable Object body) {
    var last = new AtomicReference<Http.Reply>();
    Wait.until(
        LIMIT,
        () -> {
          Http.Reply reply = http.send(method, path, body);
          last.set(reply);
          return !isRebalancing(reply);
        },
        () -> "the cluster is still rebalancing: " + last.get());
    return Objects.requireNonNull(last.get());
  }

  private static boolean isRebalancing(Http.Reply reply) {
    return (reply.status() == 409 && !reply.body().contains("already exists"))
        || (reply.status() == 500 && reply.body().contains("rebalance"));
  }

  private static Stream<JsonNode> parts(JsonNode status) {
    return Stream.concat(Stream.of(status.path("connector")), status.path("tasks").valueStream());
  }

  private static boolean hasState(JsonNode part, String state) {
    return part.path("state").asText().equals(state);
  }

  public static String path(String name) {
    return "/connectors/" + Http.segment(name);
  }
}
