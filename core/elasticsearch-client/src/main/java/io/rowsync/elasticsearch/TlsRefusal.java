package io.rowsync.elasticsearch;

import java.security.cert.CertificateException;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Whose certificate ended a handshake. */
enum TlsRefusal {
  OF_SERVER(
      ConnectionConfig.URL,
      "The server's certificate must name its host, and its issuer must be in the JVM's trust store or in elastic.https.ssl.truststore.location."),
  OF_CLIENT(
      ConnectionConfig.TLS_PREFIX + "ssl.keystore.location",
      "The server demands a client certificate from an issuer that it trusts. Give one, with its key, in elastic.https.ssl.keystore.location.");

  /** Java tells the server's alert only in the message. */
  private static final Pattern CERTIFICATE_ALERT =
      Pattern.compile("Received fatal alert: \\w*(certificate|unknown_ca)");

  final String key;
  final String advice;

  TlsRefusal(String key, String advice) {
    this.key = key;
    this.advice = advice;
  }

  static Optional<TlsRefusal> in(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof CertificateException || cause instanceof SSLPeerUnverifiedException) {
        return Optional.of(OF_SERVER);
      }
      if (cause instanceof SSLException && CERTIFICATE_ALERT.matcher(cause.toString()).find()) {
        return Optional.of(OF_CLIENT);
      }
    }
    return Optional.empty();
  }
}
