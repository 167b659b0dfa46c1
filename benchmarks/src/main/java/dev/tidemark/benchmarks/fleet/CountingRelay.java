package dev.tidemark.benchmarks.fleet;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicLong;

/** Passes connections on to a server, and counts their bytes both ways. */
final class CountingRelay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final AtomicLong bytes = new AtomicLong();

  CountingRelay(InetSocketAddress server) throws IOException {
    untilClosed(() -> {
      while (!listener.isClosed()) {
        Socket near = listener.accept();
        Socket far = new Socket(server.getAddress(), server.getPort());
        untilClosed(() -> copy(near, far));
        untilClosed(() -> copy(far, near));
      }
    });
  }

  InetSocketAddress address() {
    return (InetSocketAddress) listener.getLocalSocketAddress();
  }

  long bytes() {
    return bytes.get();
  }

  private void copy(Socket from, Socket to) throws IOException {
    try (from;
        to) {
      byte[] buffer = new byte[8192];
      for (int read; (read = from.getInputStream().read(buffer)) >= 0; ) {
        bytes.addAndGet(read);
        to.getOutputStream().write(buffer, 0, read);
      }
    }
  }

  private static void untilClosed(Work work) {
    Thread thread =
        new Thread(() -> {
          try {
            work.run();
          } catch (IOException e) {
            // A socket has closed. If a sync still needed it, that sync fails.
          }
        });
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private interface Work {
    void run() throws IOException;
  }
}
