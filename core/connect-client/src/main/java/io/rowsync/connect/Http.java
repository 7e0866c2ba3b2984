package io.rowsync.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** JSON requests to one server. */
public final class Http {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);
  private static final HttpClient SHARED_CLIENT = newClient().build();

  /** A server's answer, whatever its status. */
  public record Reply(String request, int status, String body) {
    public boolean isSuccess() {
      return status / 100 == 2;
    }

    public JsonNode json() {
      return Json.parse(body);
    }

    /** The body of a successful reply. */
    public JsonNode orThrow() {
      if (!isSuccess()) {
        throw new ServerException(request + " answered " + status + ": " + body);
      }
      return json();
    }
  }

  private final String baseUrl;
  private final HttpClient client;
  private final Map<String, String> headers;

  public Http(String baseUrl) {
    this(baseUrl, SHARED_CLIENT, Map.of());
  }

  private Http(String baseUrl, HttpClient client, Map<String, String> headers) {
    this.baseUrl = baseUrl;
    this.client = client;
    this.headers = headers;
  }

  private static HttpClient.Builder newClient() {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .connectTimeout(Duration.ofSeconds(20))
        .proxy(HttpClient.Builder.NO_PROXY);
  }

  public Http withTls(SSLContext tls) {
    return new Http(baseUrl, newClient().sslContext(tls).build(), headers);
  }

  public Http withPassword(String user, String password) {
    return new Http(baseUrl, client, Map.of("Authorization", basicAuthorization(user, password)));
  }

  public static String basicAuthorization(String user, String password) {
    return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }

  /** Escapes text for use as one part of a path. */
  public static String segment(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** Sends a string body as it is, and any other as JSON. */
  public Reply send(String method, String path, @Nullable Object body) {
    HttpRequest.Builder builder =
        HttpRequest.newBuilder(URI.create(baseUrl + path))
            .timeout(TIMEOUT)
            .header("Content-Type", "application/json")
            .method(
                method,
                body == null
                    ? BodyPublishers.noBody()
                    : BodyPublishers.ofString(
                        body instanceof String text ? text : Json.write(body)));
    headers.forEach(builder::header);
    HttpRequest request = builder.build();
    String summary = method + " " + request.uri();
    var response = Unchecked.get(summary, () -> client.send(request, BodyHandlers.ofString()));
    return new Reply(summary, response.statusCode(), response.body());
  }

  public JsonNode get(String path) {
    return send("GET", path, null).orThrow();
  }

  public JsonNode post(String path, @Nullable Object body) {
    return send("POST", path, body).orThrow();
  }

  public JsonNode put(String path, @Nullable Object body) {
    return send("PUT", path, body).orThrow();
  }

  public JsonNode delete(String path) {
    return send("DELETE", path, null).orThrow();
  }
}
