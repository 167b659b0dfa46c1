package dev.tidemark.benchmarks.contender;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** A slow link on the loopback address, which counts the bytes and round trips that cross it. */
final class Relay implements AutoCloseable {
  private static final Duration DELAY = Duration.ofMillis(20);

  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final AtomicLong bytes = new AtomicLong();
  private final AtomicLong roundTrips = new AtomicLong();

  Relay(int targetPort) throws IOException {
    threads.execute(() -> accept(targetPort));
  }

  int port() {
    return listener.getLocalPort();
  }

  Traffic traffic() {
    return new Traffic(bytes.get(), roundTrips.get());
  }

  private void accept(int targetPort) {
    try {
      while (true) {
        Socket caller = listener.accept();
        Socket target = new Socket(listener.getInetAddress(), targetPort);
        sockets.addAll(List.of(caller, target));
        AtomicBoolean asked = new AtomicBoolean();
        threads.execute(() -> pass(caller, target, () -> asked.set(true)));
        threads.execute(() -> pass(target, caller, () -> delayIfFirstAnswer(asked)));
      }
    } catch (IOException e) {
      if (!listener.isClosed()) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private void delayIfFirstAnswer(AtomicBoolean asked) {
    if (asked.getAndSet(false)) {
      roundTrips.incrementAndGet();
      LockSupport.parkNanos(DELAY.toNanos());
    }
  }

  private void pass(Socket from, Socket to, Runnable beforeEachPiece) {
    byte[] piece = new byte[1 << 16];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      for (int size; (size = from.getInputStream().read(piece)) >= 0; ) {
        beforeEachPiece.run();
        bytes.addAndGet(size);
        to.getOutputStream().write(piece, 0, size);
      }
    } catch (IOException e) {
      // One end has gone, and closing both tells the other.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
    threads.shutdown();
  }
}
