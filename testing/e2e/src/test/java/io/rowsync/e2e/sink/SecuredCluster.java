package io.rowsync.e2e.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowsync.connect.ConnectorConfig;
import io.rowsync.stack.Elasticsearch;
import io.rowsync.stack.Stack;
import io.rowsync.stack.Tuning;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/**
 * An Elasticsearch that demands TLS under a private authority, a client certificate and a password.
 * Its users have the privileges that the manual names and no others.
 */
final class SecuredCluster implements AutoCloseable {
  static final String PASSWORD = "pässword-1";
  static final String TLS = "elastic.https.ssl.";

  private static final String ROLES =
      """
      sink: {indices: [{names: ['*.docs*'], privileges: [write, manage]}]}
      writer: {indices: [{names: ['*.docs'], privileges: [write]}]}
      reindex: {indices: [{names: ['*.docs*'], privileges: [read, write, manage]}]}
      verify: {indices: [{names: ['*.docs*'], privileges: [read, manage]}]}
      reader: {indices: [{names: ['*.docs'], privileges: [read, view_index_metadata]}]}
      export: {indices: [{names: ['*.docs'], privileges: [read]}]}
      """;

  private final Stack stack = Stack.create(Tuning.FRUGAL);

  /** Holds ca.crt, client.crt, client.key, and client.pem with the last two. */
  final Path files;

  final Elasticsearch server;

  SecuredCluster() throws Exception {
    files = Files.createDirectory(stack.folder().resolve("certificates"));
    var authority = new Authority(stack.folder());
    authority.issue("node");
    authority.issue("client");
    Files.writeString(files.resolve("ca.crt"), authority.certificate("ca"));
    Files.writeString(files.resolve("client.crt"), authority.certificate("client"));
    Files.writeString(files.resolve("client.key"), authority.key("client"));
    Files.writeString(
        files.resolve("client.pem"), authority.certificate("client") + authority.key("client"));
    String ssl = "xpack.security.http.ssl.";
    server =
        stack
            .elasticsearch(
                Elasticsearch.V8,
                Map.of(
                    "xpack.security.enabled",
                    "true",
                    ssl + "enabled",
                    "true",
                    ssl + "key",
                    "node.key",
                    ssl + "certificate",
                    "node.crt",
                    ssl + "certificate_authorities",
                    "ca.crt",
                    ssl + "client_authentication",
                    "required",
                    "http.max_content_length",
                    "100kb"))
            .withConfigFile("ca.crt", authority.certificate("ca"))
            .withConfigFile("node.crt", authority.certificate("node"))
            .withConfigFile("node.key", authority.key("node"))
            .withConfigFile("roles.yml", ROLES)
            .withConfigFile(
                "users_roles",
                "sink:sink\nwriter:writer\nreindex:reindex\nverify:verify\nreader:reader\nexport:export\n")
            .withConfigFile(
                "users",
                "sink:%s\nwriter:%<s\nreindex:%<s\nverify:%<s\nreader:%<s\nexport:%<s\n"
                    .formatted(hash()));
    server.start();
  }

  ConnectorConfig asUser(String user, ConnectorConfig sink) {
    return sink.with("connection.username", user)
        .with("connection.password", PASSWORD)
        .with(TLS + "truststore.type", "PEM")
        .with(TLS + "truststore.location", files.resolve("ca.crt").toString())
        .with(TLS + "keystore.type", "PEM")
        .with(TLS + "keystore.location", files.resolve("client.pem").toString());
  }

  private static String hash() throws Exception {
    byte[] salt = "salt".repeat(8).getBytes(UTF_8);
    byte[] key =
        SecretKeyFactory.getInstance("PBKDF2WithHmacSHA512")
            .generateSecret(new PBEKeySpec(PASSWORD.toCharArray(), salt, 1000, 256))
            .getEncoded();
    var base64 = Base64.getEncoder();
    return "{PBKDF2}1000$" + base64.encodeToString(salt) + "$" + base64.encodeToString(key);
  }

  @Override
  public void close() {
    stack.close();
  }
}
