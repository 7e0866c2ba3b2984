package io.rowsync.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import io.rowsync.plugin.Validation;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.apache.hc.core5.ssl.SSLContexts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsTest {
  private static final String PASSWORD = "password";

  @Test
  void theCertificateAndTheHostNameAreBothVerified(@TempDir Path folder) throws Exception {
    SSLContext localhost = selfSigned(folder.resolve("localhost.p12"));
    var server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    var requests = new AtomicInteger();
    server.setHttpsConfigurator(new HttpsConfigurator(localhost));
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            requests.incrementAndGet();
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("{}".getBytes(UTF_8));
          }
        });
    server.start();
    int port = server.getAddress().getPort();
    SSLContext original = SSLContext.getDefault();
    try {
      assertThat(errors("https://localhost:" + port))
          .singleElement()
          .asString()
          .contains("certificate", "trust store");
      SSLContext.setDefault(localhost);
      assertThat(errors("https://127.0.0.1:" + port))
          .singleElement()
          .asString()
          .contains("must name its host");
      assertThat(requests).hasValue(0);
      assertThat(errors("https://localhost:" + port)).isEmpty();
    } finally {
      SSLContext.setDefault(original);
      server.stop(0);
    }
  }

  @Test
  void aPrivateAuthorityAndAClientCertificateComeFromTheSettings(@TempDir Path folder)
      throws Exception {
    Path store = folder.resolve("localhost.p12");
    var server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(selfSigned(store)) {
          @Override
          public void configure(HttpsParameters parameters) {
            var ssl = getSSLContext().getDefaultSSLParameters();
            ssl.setNeedClientAuth(true);
            parameters.setSSLParameters(ssl);
          }
        });
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("{}".getBytes(UTF_8));
          }
        });
    server.start();
    byte[] certificate =
        KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray())
            .getCertificate("mykey")
            .getEncoded();
    Path pem =
        Files.writeString(
            folder.resolve("ca.pem"),
            "-----BEGIN CERTIFICATE-----\r\n%s\r\n-----END CERTIFICATE-----\r\n"
                .formatted(Base64.getMimeEncoder().encodeToString(certificate)));
    String url = "https://localhost:" + server.getAddress().getPort();
    String byAddress = url.replace("localhost", "127.0.0.1");
    String trust = "truststore.type=PEM,truststore.location=" + pem;
    String both =
        trust + ",keystore.type=PKCS12,keystore.location=" + store + ",keystore.password=";
    try {
      assertThat(errors(url, both + PASSWORD)).isEmpty();
      assertThat(errors(url, trust))
          .singleElement()
          .asString()
          .contains("No answer", "demands a client certificate")
          .doesNotContain("trust store");
      assertThat(errors(url, both + "hunter2"))
          .singleElement()
          .asString()
          .contains("ssl.keystore.location", "password")
          .doesNotContain("hunter2");
      assertThat(errors(byAddress, both + PASSWORD))
          .singleElement()
          .asString()
          .contains("must name its host");
      assertThat(errors(byAddress, both + PASSWORD + ",endpoint.identification.algorithm="))
          .isEmpty();
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aServersAlertAboutTheClientsCertificateIsPinnedToTheKeyStore(@TempDir Path folder)
      throws Exception {
    Path store = folder.resolve("localhost.p12");
    SSLContext context = selfSigned(store);
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      new Thread(() -> demandACertificate(server, context)).start();

      assertThat(
              errors(
                  "https://localhost:" + server.getLocalPort(),
                  "truststore.type=PKCS12,truststore.location=" + store,
                  "truststore.password=" + PASSWORD))
          .singleElement()
          .asString()
          .startsWith("elastic.https.ssl.keystore.location: ")
          .contains("The server demands a client certificate")
          .doesNotContain("trust store", "Check the host");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          keystore.type=PEM,keystore.key=x,keystore.certificate.chain=x | keystore.key
          keystore.type=PEM,keystore.key=x                              | keystore.key
          keystore.type=PEM,keystore.certificate.chain=x                | keystore.certificate.chain
          keystore.location=/absent.jks                                 | keystore.location
          truststore.type=PEM,truststore.certificates=x                 | truststore.certificates
          truststore.location=/absent.jks                               | truststore.location
          """)
  void aStoreThatCannotBeReadIsBlamedOnItsOwnKey(String settings, String key) {
    assertThat(errors("https://localhost:1", settings))
        .singleElement()
        .asString()
        .startsWith("elastic.https.ssl." + key + ": ")
        .doesNotContain("..");
  }

  /** Keeps the socket open after the alert, so that no reset can overtake it. */
  private static void demandACertificate(ServerSocket server, SSLContext context) {
    try (Socket socket = server.accept()) {
      var tls = (SSLSocket) context.getSocketFactory().createSocket(socket, null, false);
      tls.setNeedClientAuth(true);
      try {
        tls.startHandshake();
      } catch (SSLException refused) {
        socket.getInputStream().transferTo(OutputStream.nullOutputStream());
      }
    } catch (IOException hungUp) {
      // The client has had its answer.
    }
  }

  private static List<String> errors(String url, String... ssl) {
    var settings = new HashMap<>(Map.of("connection.url", url));
    Stream.of(ssl)
        .flatMap(list -> Stream.of(list.split(",")))
        .map(pair -> pair.split("=", 2))
        .forEach(pair -> settings.put("elastic.https.ssl." + pair[0], pair[1]));
    var validation = new Validation(ConnectionConfig.definition(), settings);
    var check = new ConnectionCheck(new ConnectionConfig(settings), validation);
    check.run("", cluster -> check.reached(cluster.indices().get("items")));
    return validation.result().configValues().stream()
        .flatMap(value -> value.errorMessages().stream())
        .toList();
  }

  private static SSLContext selfSigned(Path file) throws Exception {
    var command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/keytool", "-keystore", file.toString()));
    command.addAll(
        List.of(
            "-genkeypair -keyalg EC -dname CN=localhost -ext san=dns:localhost".split(" ", -1)));
    command.addAll(List.of("-storepass", PASSWORD));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    return SSLContexts.custom()
        .loadKeyMaterial(store, PASSWORD.toCharArray())
        .loadTrustMaterial(store, null)
        .build();
  }
}
