package io.rowsync.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import co.elastic.clients.transport.rest5_client.low_level.Request;
import co.elastic.clients.transport.rest5_client.low_level.Response;
import co.elastic.clients.transport.rest5_client.low_level.ResponseException;
import co.elastic.clients.transport.rest5_client.low_level.Rest5Client;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SSLException;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.apache.hc.core5.http.nio.ssl.TlsStrategy;
import org.apache.hc.core5.reactor.IOReactorConfig;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * The connection to the cluster. It uses only index-level calls that Elasticsearch 7 to 9 and
 * OpenSearch share, in plain JSON, and so needs neither a version nor a cluster privilege.
 */
final class Cluster implements AutoCloseable {
  private static final String BULK = "/_bulk?filter_path=errors,error,items.*.status,items.*.error";

  private static final String UNTRUSTED =
      " The server's certificate must name its host, and its issuer must be in the worker JVM's trust store or in elastic.https.ssl.truststore.location.";

  /** Shorter than the time after which a firewall forgets an idle connection. */
  private static final TimeValue CONNECTION_LIFE = TimeValue.ofMinutes(1);

  private final List<URI> nodes;
  private final Rest5Client client;
  private final boolean compresses;
  private final String bulkPath;

  Cluster(SinkConfig config, Duration readTimeout) {
    nodes = config.nodes();
    Transport transport = new Transport(config);
    TlsStrategy tls = Tls.strategy(config);
    compresses = transport.compresses();
    bulkPath =
        config.pipeline().isEmpty()
            ? BULK
            : BULK + "&pipeline=" + URLEncoder.encode(config.pipeline(), UTF_8);
    Timeout read = Timeout.of(readTimeout);
    int connections = config.maxInFlightRequests();
    client =
        Rest5Client.builder(nodes)
            .setDefaultHeaders(transport.headers())
            .setMetaHeaderEnabled(false)
            .setRequestConfigCallback(request -> request.setResponseTimeout(read))
            .setConnectionConfigCallback(
                connection ->
                    connection
                        .setConnectTimeout(Timeout.of(config.connectTimeout()))
                        .setSocketTimeout(read)
                        .setTimeToLive(CONNECTION_LIFE))
            .setConnectionManagerCallback(
                pool ->
                    pool.setTlsStrategy(tls)
                        .setMaxConnPerRoute(connections)
                        .setMaxConnTotal(connections * nodes.size()))
            .setHttpClientConfigCallback(
                http ->
                    transport
                        .withProxy(http)
                        .disableAutomaticRetries()
                        .disableRedirectHandling()
                        .disableContentCompression()
                        .setIOReactorConfig(
                            IOReactorConfig.custom()
                                .setIoThreadCount(1)
                                .setSoTimeout(read)
                                .build()))
            .build();
  }

  Reply get(String index, String path) {
    return send("GET", index, path, null);
  }

  Reply put(String index, String path, JsonNode body) {
    return send("PUT", index, path, json(body));
  }

  Reply post(String endpoint, JsonNode body) {
    return send("POST", endpoint, "", json(body));
  }

  private static HttpEntity json(JsonNode body) {
    return new StringEntity(body.toString(), ContentType.APPLICATION_JSON);
  }

  Reply bulk(String defaultIndex, ByteBuffer body) {
    return send(
        "POST",
        defaultIndex,
        bulkPath,
        compresses ? BulkEntity.gzipped(body) : new BulkEntity(body, null));
  }

  private Reply send(String method, String index, String path, @Nullable HttpEntity body) {
    Request request = new Request(method, "/" + URLEncoder.encode(index, UTF_8) + path);
    request.setEntity(body);
    try {
      Response response = perform(request);
      HttpEntity entity = response.getEntity();
      return new Reply(
          response.getStatusCode(), entity == null ? new byte[0] : EntityUtils.toByteArray(entity));
    } catch (IOException | RuntimeException e) {
      // The client wraps protocol errors in unchecked exceptions.
      String advice = e instanceof SSLException ? UNTRUSTED : "";
      throw new PassingFault(
          PassingFault.NO_ANSWER,
          "No answer from %s: %s.%s"
              .formatted(nodes, Objects.requireNonNullElse(e.getCause(), e), advice));
    }
  }

  private Response perform(Request request) throws IOException {
    try {
      return client.performRequest(request);
    } catch (ResponseException e) {
      return e.getResponse();
    }
  }

  @Override
  public void close() {
    try {
      client.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
