package io.rowsync.elasticsearch;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.apache.hc.client5.http.ssl.ClientTlsStrategyBuilder;
import org.apache.hc.client5.http.ssl.DefaultHostnameVerifier;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.client5.http.ssl.NoopHostnameVerifier;
import org.apache.hc.core5.http.nio.ssl.TlsStrategy;
import org.apache.hc.core5.ssl.SSLContexts;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;

/** Kafka's own TLS settings under a prefix, read by Kafka's own code for JKS, PKCS12 and PEM. */
final class Tls {
  private Tls() {}

  static ConfigDef definition() {
    return new ConfigDef().withClientSslSupport();
  }

  static TlsStrategy strategy(ConnectionConfig config) {
    Map<String, Object> settings =
        definition().parse(config.originalsWithPrefix(ConnectionConfig.TLS_PREFIX));
    boolean checksHost =
        !"".equals(settings.get(SslConfigs.SSL_ENDPOINT_IDENTIFICATION_ALGORITHM_CONFIG));
    // Spelt out, because the client's default has skipped the host name check in some releases.
    ClientTlsStrategyBuilder builder =
        ClientTlsStrategyBuilder.create()
            .setSslContext(context(settings))
            .setHostVerificationPolicy(
                checksHost ? HostnameVerificationPolicy.BOTH : HostnameVerificationPolicy.CLIENT)
            .setHostnameVerifier(
                checksHost ? new DefaultHostnameVerifier() : NoopHostnameVerifier.INSTANCE);
    if (settings.get(SslConfigs.SSL_ENABLED_PROTOCOLS_CONFIG) instanceof List<?> names
        && !names.isEmpty()) {
      builder.setTlsVersions(names.toArray(String[]::new));
    }
    if (settings.get(SslConfigs.SSL_CIPHER_SUITES_CONFIG) instanceof List<?> names
        && !names.isEmpty()) {
      builder.setCiphers(names.toArray(String[]::new));
    }
    return builder.buildAsync();
  }

  /**
   * The key to blame when {@link #strategy} fails. Kafka's messages do not always say which store
   * they mean, so the trust store is tried alone.
   */
  static String unreadableStore(ConnectionConfig config) {
    Map<String, Object> given = config.originalsWithPrefix(ConnectionConfig.TLS_PREFIX);
    Map<String, Object> trustOnly = new HashMap<>(given);
    trustOnly.keySet().removeIf(key -> key.startsWith("ssl.key"));
    List<String> keys;
    try {
      var unused = context(definition().parse(trustOnly));
      keys =
          List.of(
              SslConfigs.SSL_KEYSTORE_LOCATION_CONFIG,
              SslConfigs.SSL_KEYSTORE_KEY_CONFIG,
              SslConfigs.SSL_KEYSTORE_CERTIFICATE_CHAIN_CONFIG);
    } catch (KafkaException e) {
      keys =
          List.of(
              SslConfigs.SSL_TRUSTSTORE_LOCATION_CONFIG,
              SslConfigs.SSL_TRUSTSTORE_CERTIFICATES_CONFIG);
    }
    return ConnectionConfig.TLS_PREFIX
        + keys.stream().filter(given::containsKey).findFirst().orElse(keys.get(0));
  }

  private static SSLContext context(Map<String, Object> settings) {
    if (Stream.of(
            SslConfigs.SSL_TRUSTSTORE_LOCATION_CONFIG,
            SslConfigs.SSL_TRUSTSTORE_CERTIFICATES_CONFIG,
            SslConfigs.SSL_KEYSTORE_LOCATION_CONFIG,
            SslConfigs.SSL_KEYSTORE_KEY_CONFIG,
            SslConfigs.SSL_KEYSTORE_CERTIFICATE_CHAIN_CONFIG,
            SslConfigs.SSL_PROVIDER_CONFIG)
        .allMatch(key -> settings.get(key) == null)) {
      return SSLContexts.createSystemDefault();
    }
    try (DefaultSslEngineFactory factory = new DefaultSslEngineFactory()) {
      factory.configure(settings);
      return factory.sslContext();
    }
  }
}
