package io.rowsync.sink;

import io.rowsync.plugin.Validation;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.connect.errors.ConnectException;

/** The part of validation that asks the cluster. It needs no privilege beyond the task's own. */
final class ConnectionCheck {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private ConnectionCheck() {}

  static void run(SinkConfig config, Validation validation) {
    List<String> indices;
    try {
      indices = knownIndices(config);
    } catch (ConnectException e) {
      validation.error(SinkConfig.INDEX, String.valueOf(e.getMessage()));
      return;
    }
    try {
      var unused = Tls.strategy(config);
    } catch (KafkaException e) {
      boolean ownKey =
          !config.given(Tls.PREFIX + "ssl.keystore.location").isEmpty()
              && String.valueOf(e.getMessage())
                  .contains(config.given(Tls.PREFIX + "ssl.keystore.location"));
      validation.error(
          Tls.PREFIX + (ownKey ? "ssl.keystore.location" : "ssl.truststore.location"),
          e.getMessage() + (e.getCause() == null ? "" : ": " + e.getCause()));
      return;
    }
    try (Cluster cluster = new Cluster(config, TIMEOUT)) {
      for (String index : indices.isEmpty() ? List.of(config.indexNames().of("topic")) : indices) {
        Reply reply = cluster.get(index, Indices.IDENTITY);
        if (reply.status() == 401) {
          validation.error(credentialKey(config), unauthorized(config));
        } else if (reply.status() == 407) {
          validation.error("proxy.username", "The proxy refused the user name or the password.");
        } else if (!reply.isFromElasticsearch() && reply.status() != 403) {
          validation.error(
              SinkConfig.URL, "This is not Elasticsearch, or it is down: " + reply.describe());
        } else if (reply.status() == 403
            && reply.verdict() == Verdict.FATAL
            && config.managesMappings()
            && !indices.isEmpty()) {
          validation.error(
              config.usesApiKey() ? SinkConfig.API_KEY : SinkConfig.USERNAME,
              "Index '%s': %s %s".formatted(index, reply.describe(), Reply.PRIVILEGES));
        }
        if (validation.hasErrors()) {
          return;
        }
      }
    } catch (PassingFault e) {
      validation.error(
          SinkConfig.URL,
          e.getMessage() + " Check the host, the port and http or https, as seen from the worker.");
    }
  }

  /** None when a pattern or a transform decides the topics. */
  private static List<String> knownIndices(SinkConfig config) {
    IndexNames names = config.indexNames();
    if (!names.dependsOnTopic()) {
      return List.of(names.template());
    }
    String topics = config.given("transforms").isEmpty() ? config.given("topics") : "";
    return Pattern.compile(",")
        .splitAsStream(topics)
        .filter(topic -> !topic.isBlank())
        .map(topic -> names.of(topic.strip()))
        .toList();
  }

  private static String credentialKey(SinkConfig config) {
    if (config.authorization().isEmpty()) {
      return SinkConfig.USERNAME;
    }
    return config.usesApiKey() ? SinkConfig.API_KEY : SinkConfig.PASSWORD;
  }

  private static String unauthorized(SinkConfig config) {
    if (config.authorization().isEmpty()) {
      return "Elasticsearch asks for credentials. Set this and %s, or %s."
          .formatted(SinkConfig.PASSWORD, SinkConfig.API_KEY);
    }
    return config.usesApiKey()
        ? "Elasticsearch refused the API key. It is wrong, expired or revoked."
        : "Elasticsearch refused the user name or the password.";
  }
}
