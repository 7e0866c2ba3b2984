package io.rowsync.e2e.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.e2e.fixture.Project;
import io.rowsync.stack.WorkerSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;

/** Sets a worker up so that its REST interface needs TLS, a client certificate and a password. */
final class SecureWorker {
  static final String USER = "rowsync";
  static final String PASSWORD = "s3cret:word";

  private static final String STORE_PASSWORD = "changeit";

  private SecureWorker() {}

  /** Writes cert.pem and key.pem. The one certificate serves as the server's and the client's. */
  static WorkerSpec secure(WorkerSpec spec, Path folder, String url) throws Exception {
    Path store = folder.resolve("server.p12");
    makeCertificate(store);
    for (String kind : List.of("keystore", "truststore")) {
      spec =
          spec.withProperty("listeners.https.ssl." + kind + ".location", store.toString())
              .withProperty("listeners.https.ssl." + kind + ".type", "PKCS12")
              .withProperty("listeners.https.ssl." + kind + ".password", STORE_PASSWORD);
    }
    List<Path> plugins = List.of(pluginWithPasswordCheck(folder));
    return new WorkerSpec(
            spec.cluster(), spec.kafkaVersion(), plugins, spec.jvmOptions(), spec.properties())
        .withProperty("plugin.discovery", "service_load")
        .withProperty("listeners", url)
        .withProperty("rest.advertised.listener", "http")
        .withProperty("listeners.https.ssl.client.auth", "required")
        .withProperty("rest.extension.classes", "io.rowsync.cli.run.PasswordCheck")
        .withProperty("rowsync.rest.password", PASSWORD);
  }

  /** The command line's own REST extension does the basic authentication. */
  private static Path pluginWithPasswordCheck(Path folder) throws Exception {
    Path plugin = Files.createDirectories(folder.resolve("plugins/rowsync"));
    Files.copy(Project.PLUGIN_JAR, plugin.resolve("connect.jar"));
    for (String module : List.of("cli", "core/connect-client")) {
      String jar = "rowsync-%s-%s.jar".formatted(Path.of(module).getFileName(), Project.VERSION);
      Files.copy(Project.HOME.resolve(module + "/target/" + jar), plugin.resolve(jar));
    }
    return plugin.getParent();
  }

  private static void makeCertificate(Path store) throws Exception {
    Process keytool =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/keytool",
                "-genkeypair",
                "-alias",
                "worker",
                "-keyalg",
                "EC",
                "-dname",
                "CN=worker",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                store.toString(),
                "-storepass",
                STORE_PASSWORD)
            .redirectErrorStream(true)
            .start();
    String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
    assertThat(keytool.waitFor()).as(output).isZero();
    KeyStore keys = KeyStore.getInstance(store.toFile(), STORE_PASSWORD.toCharArray());
    writePem(
        store.resolveSibling("cert.pem"),
        "CERTIFICATE",
        keys.getCertificate("worker").getEncoded());
    writePem(
        store.resolveSibling("key.pem"),
        "PRIVATE KEY",
        keys.getKey("worker", STORE_PASSWORD.toCharArray()).getEncoded());
  }

  private static void writePem(Path file, String type, byte[] content) throws Exception {
    Files.writeString(
        file,
        "-----BEGIN %1$s-----\r\n%2$s\r\n-----END %1$s-----\r\n"
            .formatted(type, Base64.getMimeEncoder().encodeToString(content)));
  }
}
