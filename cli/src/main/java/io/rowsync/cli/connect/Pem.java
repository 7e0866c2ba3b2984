package io.rowsync.cli.connect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rowsync.cli.terminal.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Objects;
import javax.net.ssl.SSLContext;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;
import org.jspecify.annotations.Nullable;

/** Makes a TLS context from PEM files, with Kafka's own reader. */
final class Pem {
  static final String PASSWORD_VARIABLE = "ROWSYNC_CONNECT_KEY_PASSWORD";

  private Pem() {}

  /** Without a file of its own, the key is taken from the certificate's. */
  static SSLContext context(
      @Nullable Path authority, @Nullable Path certificate, @Nullable Path key) {
    var settings = new HashMap<String, @Nullable String>();
    if (authority != null) {
      settings.put(SslConfigs.SSL_TRUSTSTORE_TYPE_CONFIG, DefaultSslEngineFactory.PEM_TYPE);
      settings.put(SslConfigs.SSL_TRUSTSTORE_CERTIFICATES_CONFIG, read(authority));
    }
    if (certificate != null) {
      settings.put(SslConfigs.SSL_KEYSTORE_TYPE_CONFIG, DefaultSslEngineFactory.PEM_TYPE);
      settings.put(SslConfigs.SSL_KEYSTORE_CERTIFICATE_CHAIN_CONFIG, read(certificate));
      settings.put(
          SslConfigs.SSL_KEYSTORE_KEY_CONFIG, read(Objects.requireNonNullElse(key, certificate)));
      settings.put(SslConfigs.SSL_KEY_PASSWORD_CONFIG, System.getenv(PASSWORD_VARIABLE));
    }
    try (var factory = new DefaultSslEngineFactory()) {
      factory.configure(new ConfigDef().withClientSslSupport().parse(settings));
      return factory.sslContext();
    } catch (KafkaException e) {
      throw Failure.badInput("Cannot use --connect-ca, --connect-cert or --connect-key", e);
    }
  }

  private static String read(Path file) {
    try {
      return Files.readString(file, ISO_8859_1);
    } catch (IOException e) {
      throw Failure.badInput("Cannot read " + file, e);
    }
  }
}
