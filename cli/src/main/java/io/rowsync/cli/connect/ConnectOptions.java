package io.rowsync.cli.connect;

import io.rowsync.cli.terminal.Failure;
import io.rowsync.cli.terminal.Passwords;
import io.rowsync.connect.ConnectClient;
import io.rowsync.connect.Http;
import io.rowsync.connect.ServerException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The mixin of a command that talks to Connect's REST interface. */
public final class ConnectOptions {
  private static final String PASSWORD_VARIABLE = "ROWSYNC_CONNECT_PASSWORD";

  @Option(
      names = "--connect",
      paramLabel = "URL",
      defaultValue = "${env:ROWSYNC_CONNECT_URL}",
      description =
          "Connect's REST interface. The default is ROWSYNC_CONNECT_URL, or else the worker of a running 'rowsync run'.")
  @Nullable String url;

  @Option(
      names = "--connect-user",
      paramLabel = "NAME",
      defaultValue = "${env:ROWSYNC_CONNECT_USER}",
      description = "The user, whose password is in " + PASSWORD_VARIABLE + " or is asked for.")
  @Nullable String user;

  @Option(
      names = "--connect-password-file",
      paramLabel = "FILE",
      description = "A file whose first line is the password.")
  @Nullable Path passwordFile;

  @Mixin TlsOptions tls = new TlsOptions();

  @Mixin StateOption state = new StateOption();

  public boolean namesNoCluster() {
    return url == null || url.isBlank();
  }

  public Path stateFolder() {
    return state.folder();
  }

  /** The run that these options lead to, unless they name a cluster. */
  public Optional<LocalRun> localRun() {
    return namesNoCluster() ? state.findRun() : Optional.empty();
  }

  /** A client that the worker has answered and let in. */
  public ConnectClient client() {
    if (namesNoCluster()) {
      return localRun()
          .orElseThrow(
              () ->
                  Failure.badInput(
                      "Give --connect URL. No 'rowsync run' is using " + state.folder() + "."))
          .client();
    }
    String address = checked(String.valueOf(url).strip());
    Http http = tls.applyTo(new Http(address));
    if (user != null) {
      http =
          http.withPassword(
              user, Passwords.of(user, passwordFile, PASSWORD_VARIABLE, "--connect-password-file"));
    } else if (passwordFile != null) {
      throw Failure.badInput("--connect-password-file needs --connect-user.");
    }
    requireWorker(http, address);
    return new ConnectClient(http);
  }

  private static String checked(String address) {
    if (address.contains("@")) {
      throw Failure.badInput(
          "--connect takes no password. Use --connect-user and " + PASSWORD_VARIABLE + ".");
    }
    Failure notAUrl = Failure.badInput("--connect must be a URL such as http://connect:8083.");
    try {
      if (new URI(address).getHost() == null || !address.matches("(?i)https?://[^?#]+")) {
        throw notAUrl;
      }
    } catch (URISyntaxException e) {
      throw notAUrl;
    }
    return address.replaceFirst("(/connectors)?/*$", "");
  }

  private void requireWorker(Http http, String address) {
    Http.Reply reply;
    try {
      reply = http.send("GET", "/connectors", null);
    } catch (ServerException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      String advice =
          cause instanceof SSLException
              ? " over TLS (see --connect-ca, --connect-cert and --connect-key)"
              : "";
      throw Failure.of("Cannot reach Connect at " + address + advice, cause);
    }
    if (reply.status() == 401 || reply.status() == 403) {
      throw Failure.of(
          user == null
              ? address + " needs a password. Give --connect-user and " + PASSWORD_VARIABLE + "."
              : address + " refused the user " + user + " or the password.");
    }
    if (!reply.isSuccess() || !reply.body().stripLeading().startsWith("[")) {
      throw Failure.of(
          address + " does not answer as Kafka Connect does (status " + reply.status() + ").");
    }
  }
}
