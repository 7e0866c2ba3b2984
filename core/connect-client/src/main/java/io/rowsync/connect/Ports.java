package io.rowsync.connect;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Hands out ports that stay free while their server starts or is down. They lie below the range
 * that outgoing connections use, and the UDP port of the same number is held as a claim that other
 * processes on this machine see.
 */
public final class Ports implements AutoCloseable {
  public static final String HOST = "127.0.0.1";
  private static final int FIRST = 20_000;
  private static final int LAST = 32_000;
  private static final int ATTEMPTS = 100;

  private final List<DatagramSocket> claims = new ArrayList<>();

  @SuppressWarnings("AddressSelection") // The host is a literal address, so there is only one.
  private static InetSocketAddress address(int port) {
    return new InetSocketAddress(HOST, port);
  }

  /** Throws unless something listens on the port. */
  public static void reach(String name, int port) {
    Unchecked.run("reach " + name, () -> SocketChannel.open(address(port)).close());
  }

  public synchronized int claim() {
    for (int attempt = 1; ; attempt++) {
      InetSocketAddress address = address(ThreadLocalRandom.current().nextInt(FIRST, LAST));
      try (var probe = new ServerSocket()) {
        probe.bind(address);
        claims.add(new DatagramSocket(address));
        return address.getPort();
      } catch (IOException e) {
        if (attempt == ATTEMPTS) {
          throw new ServerException("Found no free port on " + HOST, e);
        }
      }
    }
  }

  @Override
  public synchronized void close() {
    claims.forEach(DatagramSocket::close);
  }
}
