package io.rowsync.cli.connect;

import io.rowsync.cli.terminal.Failure;
import io.rowsync.connect.Http;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A private certificate authority and a client certificate. */
final class TlsOptions {
  @Option(
      names = "--connect-ca",
      paramLabel = "FILE",
      description = "The certificates to trust, in PEM.")
  @Nullable Path authority;

  @Option(
      names = "--connect-cert",
      paramLabel = "FILE",
      description = "A client certificate, in PEM.")
  @Nullable Path certificate;

  @Option(
      names = "--connect-key",
      paramLabel = "FILE",
      description =
          "Its PKCS#8 key, in PEM. A password for it goes in " + Pem.PASSWORD_VARIABLE + ".")
  @Nullable Path key;

  Http applyTo(Http http) {
    if (certificate == null && key != null) {
      throw Failure.badInput("--connect-key needs --connect-cert.");
    }
    return authority == null && certificate == null
        ? http
        : http.withTls(Pem.context(authority, certificate, key));
  }
}
