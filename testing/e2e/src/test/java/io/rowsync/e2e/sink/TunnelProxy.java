package io.rowsync.e2e.sink;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** An HTTP proxy that asks for a login, and then opens a tunnel to one port of this machine. */
final class TunnelProxy implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final ServerSocket listener = new ServerSocket(0, 0, LOOPBACK);
  private final ExecutorService threads = Executors.newCachedThreadPool();

  final AtomicInteger tunnels = new AtomicInteger();

  TunnelProxy(int targetPort, String login) throws IOException {
    var unused =
        threads.submit(
            () -> {
              while (true) {
                Socket client = listener.accept();
                var unusedResult = threads.submit(() -> serve(client, targetPort, login));
              }
            });
  }

  int port() {
    return listener.getLocalPort();
  }

  private long serve(Socket client, int targetPort, String login) throws IOException {
    try (client) {
      while (!head(client).contains("Proxy-Authorization: Basic " + login + "\r\n")) {
        answer(client, "407 Who\r\nProxy-Authenticate: Basic realm=\"p\"\r\nContent-Length: 0");
      }
      try (var target = new Socket(LOOPBACK, targetPort)) {
        tunnels.incrementAndGet();
        answer(client, "200 OK");
        var unused =
            threads.submit(() -> target.getInputStream().transferTo(client.getOutputStream()));
        return client.getInputStream().transferTo(target.getOutputStream());
      }
    }
  }

  private static String head(Socket client) throws IOException {
    var head = new StringBuilder();
    while (head.indexOf("\r\n\r\n") < 0) {
      int next = client.getInputStream().read();
      if (next < 0) {
        throw new IOException("The client has left.");
      }
      head.append((char) next);
    }
    return head.toString();
  }

  private static void answer(Socket client, String reply) throws IOException {
    client.getOutputStream().write(("HTTP/1.1 " + reply + "\r\n\r\n").getBytes(ISO_8859_1));
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}
