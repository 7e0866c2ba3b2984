package io.rowsync.elasticsearch;

import co.elastic.clients.transport.Endpoint;
import co.elastic.clients.transport.rest5_client.low_level.Node;
import co.elastic.clients.transport.rest5_client.low_level.Request;
import co.elastic.clients.transport.rest5_client.low_level.Response;
import co.elastic.clients.transport.rest5_client.low_level.ResponseException;
import co.elastic.clients.transport.rest5_client.low_level.Rest5Client;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.apache.hc.core5.http.ContentTooLongException;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.nio.ssl.TlsStrategy;
import org.apache.hc.core5.reactor.IOReactorConfig;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * The connection to the cluster. It uses only index-level calls that Elasticsearch 7 to 9 and
 * OpenSearch share, in plain JSON, and so needs neither a version nor a cluster privilege.
 *
 * <p>A call returns any reply, whatever its status, and throws {@link TransientFault} if there is
 * none. Replies stay untyped, since the typed ones require fields that older servers lack. Several
 * threads may make calls at once, and an interrupt cancels one.
 */
public final class Cluster implements AutoCloseable {

  /** Shorter than the time after which a firewall forgets an idle connection. */
  private static final TimeValue CONNECTION_LIFE = TimeValue.ofMinutes(1);

  /** With the client's 8 KB, a page of hits takes a thousand reads of the socket. */
  private static final int BUFFER_BYTES = 128 << 10;

  private final List<URI> nodes;
  private final Rest5Client client;
  private final boolean compresses;
  private final String privileges;
  private final @Nullable Discovery discovery;

  /**
   * @param connections the most requests under way at one node
   * @param privileges a sentence that names the privileges needed, to follow a refusal
   */
  public Cluster(ConnectionConfig config, int connections, String privileges) {
    this(config, connections, privileges, config.readTimeout());
  }

  /** The same, with another read timeout than the config's. */
  public Cluster(
      ConnectionConfig config, int connections, String privileges, Duration readTimeout) {
    this.privileges = privileges;
    nodes = config.nodes();
    discovery = config.discovers() ? new Discovery(nodes) : null;
    Transport transport = new Transport(config);
    TlsStrategy tls = Tls.strategy(config);
    compresses = transport.compresses();
    Timeout read = Timeout.of(readTimeout);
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
                        .setMaxConnTotal(Integer.MAX_VALUE))
            .setHttpClientConfigCallback(
                http ->
                    transport
                        .withProxy(http)
                        // In place of the one that logs every byte, credentials included.
                        .setIoSessionDecorator(session -> session)
                        .setHttp1Config(Http1Config.custom().setBufferSize(BUFFER_BYTES).build())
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

  public IndexApi indices() {
    return new IndexApi(this);
  }

  public DocumentApi documents() {
    return new DocumentApi(this);
  }

  public SearchApi searches() {
    return new SearchApi(this);
  }

  private HttpEntity entity(ByteBuffer body, ContentType type) {
    return compresses ? BodyEntity.gzipped(body, type) : new BodyEntity(body, type, null);
  }

  <R> Reply send(Endpoint<R, ?, ?> endpoint, R request) {
    return send(Call.of(endpoint, request));
  }

  Reply send(Call call) {
    if (discovery != null) {
      discovery.nodesIfDue(this).ifPresent(this::use);
    }
    Request request = new Request(call.method(), call.path());
    request.addParameters(call.parameters());
    if (call.body() != null) {
      request.setEntity(entity(call.body(), call.type()));
    }
    try {
      Response response = perform(request);
      return new Reply(response.getStatusCode(), bytes(response.getEntity()), privileges);
    } catch (IOException | RuntimeException e) {
      if (e.getCause() instanceof ContentTooLongException || e instanceof ContentTooLongException) {
        throw new TransientFault(TransientFault.REPLY_TOO_LARGE, "A reply is larger than 100 MB.");
      }
      // The client wraps protocol errors in unchecked exceptions.
      String message =
          "No answer from %s: %s".formatted(nodes, Objects.requireNonNullElse(e.getCause(), e));
      throw TransientFault.noAnswer(sentence(message), TlsRefusal.in(e).orElse(null));
    }
  }

  /** Other people's messages may or may not end in a full stop. */
  static String sentence(String text) {
    return text.endsWith(".") || text.endsWith("?") ? text : text + ".";
  }

  private static byte[] bytes(@Nullable HttpEntity entity) throws IOException {
    if (entity == null) {
      return new byte[0];
    }
    try (InputStream content = entity.getContent()) {
      return content.readAllBytes();
    }
  }

  private void use(List<URI> found) {
    client.setNodes(found.stream().map(url -> new Node(HttpHost.create(url))).toList());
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
