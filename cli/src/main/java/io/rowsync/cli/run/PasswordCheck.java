package io.rowsync.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.rowsync.cli.connect.LocalRun;
import io.rowsync.connect.Http;
import io.rowsync.plugin.Version;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.PreMatching;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.security.MessageDigest;
import java.util.Map;
import org.apache.kafka.connect.rest.ConnectRestExtension;
import org.apache.kafka.connect.rest.ConnectRestExtensionContext;

/**
 * Keeps the machine's other users from the worker's REST interface, which shows passwords and reads
 * files. Kafka's own extension needs a password file, and lets some requests through.
 */
@PreMatching
public final class PasswordCheck implements ConnectRestExtension, ContainerRequestFilter {
  static final String PASSWORD_KEY = "rowsync.rest.password";

  private byte[] expected = {};

  @Override
  public void configure(Map<String, ?> settings) {
    String password = requireNonNull(settings.get(PASSWORD_KEY)).toString();
    expected = Http.basicAuthorization(LocalRun.USER, password).getBytes(UTF_8);
  }

  @Override
  public void register(ConnectRestExtensionContext context) {
    context.configurable().register(this);
  }

  @Override
  public void filter(ContainerRequestContext request) {
    String given = request.getHeaderString(HttpHeaders.AUTHORIZATION);
    if (given == null || !MessageDigest.isEqual(expected, given.getBytes(UTF_8))) {
      request.abortWith(Response.status(Response.Status.UNAUTHORIZED).build());
    }
  }

  @Override
  public String version() {
    return Version.get();
  }

  @Override
  public void close() {}
}
