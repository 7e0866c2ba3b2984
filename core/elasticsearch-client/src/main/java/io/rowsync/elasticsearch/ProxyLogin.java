package io.rowsync.elasticsearch;

import org.apache.hc.client5.http.auth.AuthenticationException;
import org.apache.hc.client5.http.impl.auth.BasicScheme;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/** Answers a proxy's challenge with a {@link SecretHeader}, also when a tunnel is opened. */
final class ProxyLogin extends BasicScheme {
  private static final long serialVersionUID = 1;

  @Override
  public @Nullable String generateAuthResponse(
      HttpHost host, HttpRequest request, HttpContext context) throws AuthenticationException {
    request.setHeader(
        new SecretHeader(
            HttpHeaders.PROXY_AUTHORIZATION, super.generateAuthResponse(host, request, context)));
    // The client would put anything else into a header of its own kind.
    return null;
  }
}
