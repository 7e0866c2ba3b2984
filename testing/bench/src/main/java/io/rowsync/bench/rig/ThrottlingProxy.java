package io.rowsync.bench.rig;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Passes TCP connections on to a local port, and limits the speed of each one's answers. */
public final class ThrottlingProxy implements AutoCloseable {
  private static final int PACKET_BYTES = 16 << 10;

  /** Makes up for sleeping too long, and lets no connection save up for later. */
  private static final double BURST_SECONDS = 0.002;

  private final ServerSocket listener;
  private final int targetPort;
  private final double bytesPerSecond;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  public ThrottlingProxy(int targetPort, double bytesPerSecond) {
    this.targetPort = targetPort;
    this.bytesPerSecond = bytesPerSecond;
    try {
      listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    threads.execute(this::accept);
  }

  public String reroute(String url) {
    return url.replaceFirst(":" + targetPort + "\\b", ":" + listener.getLocalPort());
  }

  /** Each connection goes on until one of its ends closes it. */
  @Override
  public void close() {
    close(listener);
    threads.shutdown();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket server = new Socket(InetAddress.getLoopbackAddress(), targetPort);
        threads.execute(() -> carry(client, server, Double.POSITIVE_INFINITY));
        threads.execute(() -> carry(server, client, bytesPerSecond));
      }
    } catch (IOException e) {
      close(listener);
    }
  }

  private static void carry(Socket from, Socket to, double speed) {
    var clock = new Stopwatch();
    byte[] packet = new byte[PACKET_BYTES];
    double due = 0;
    try (from;
        to) {
      to.setTcpNoDelay(true);
      for (int length = from.getInputStream().read(packet);
          length > 0;
          length = from.getInputStream().read(packet)) {
        due = Math.max(due, clock.seconds() - BURST_SECONDS) + length / speed;
        clock.sleepUntil(due);
        to.getOutputStream().write(packet, 0, length);
      }
    } catch (IOException e) {
      // Either end learns of it as a closed connection.
    }
  }

  private static void close(Closeable socket) {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
