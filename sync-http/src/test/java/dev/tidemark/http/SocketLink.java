package dev.tidemark.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.api.Side;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** A TCP relay on loopback that counts what crosses it, and cuts or stalls it on demand. */
final class SocketLink implements AutoCloseable {
  private final ServerSocket listener;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final AtomicInteger requests = new AtomicInteger();
  private final AtomicInteger cuts = new AtomicInteger();
  final Way up = new Way();
  final Way down = new Way();
  private volatile URI target;

  SocketLink(URI target) {
    this.target = target;
    try {
      listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    threads.execute(this::accept);
  }

  URI uri() {
    return URI.create("http://127.0.0.1:" + listener.getLocalPort() + "/");
  }

  /** Sends new connections elsewhere, as a load balancer does, and ends those that are open. */
  void switchTo(URI next) {
    target = next;
    up.heal();
    down.heal();
    sockets.forEach(SocketLink::shut);
  }

  Way towards(Side receiver) {
    return receiver == Side.REMOTE ? up : down;
  }

  int requests() {
    return requests.get();
  }

  int connections() {
    return sockets.size() / 2;
  }

  int cuts() {
    return cuts.get();
  }

  long bytes() {
    return up.bytes.get() + down.bytes.get();
  }

  private void accept() {
    while (!listener.isClosed()) {
      Socket near = null;
      try {
        Socket caller = listener.accept();
        near = caller;
        Socket far = new Socket(target.getHost(), target.getPort());
        sockets.addAll(List.of(caller, far));
        caller.setTcpNoDelay(true);
        far.setTcpNoDelay(true);
        threads.execute(() -> pump(caller, far, up));
        threads.execute(() -> pump(far, caller, down));
      } catch (IOException | RejectedExecutionException e) {
        Optional.ofNullable(near).ifPresent(SocketLink::shut);
      }
    }
  }

  private void pump(Socket from, Socket to, Way way) {
    byte[] buffer = new byte[1024];
    try (from;
        to) {
      InputStream in = from.getInputStream();
      for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
        if (way.equals(up) && new String(buffer, 0, read, UTF_8).startsWith("POST /")) {
          requests.incrementAndGet();
        }
        if (!way.lets(read)) {
          cuts.incrementAndGet();
          return;
        }
        to.getOutputStream().write(buffer, 0, read);
      }
    } catch (IOException | InterruptedException e) {
      // One end has closed, and now both are.
    }
  }

  private static void shut(Socket socket) {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
    sockets.forEach(SocketLink::shut);
  }

  /** One direction. */
  static final class Way {
    final AtomicLong bytes = new AtomicLong();
    private long cutEvery = Long.MAX_VALUE;
    private long sinceCut;
    private long untilStall = Long.MAX_VALUE;
    private CountDownLatch stalled = new CountDownLatch(1);
    private CountDownLatch released = new CountDownLatch(1);

    synchronized void cutEvery(long count) {
      cutEvery = count;
      sinceCut = 0;
    }

    /** Holds one connection once so many more bytes have crossed, and then cuts it at a heal. */
    synchronized CountDownLatch stallAfter(long count) {
      untilStall = count;
      stalled = new CountDownLatch(1);
      return stalled;
    }

    synchronized void heal() {
      cutEvery = Long.MAX_VALUE;
      untilStall = Long.MAX_VALUE;
      released.countDown();
      released = new CountDownLatch(1);
    }

    private boolean lets(int count) throws InterruptedException {
      CountDownLatch release;
      synchronized (this) {
        sinceCut += count;
        untilStall -= count;
        if (untilStall >= 0 && sinceCut <= cutEvery) {
          bytes.addAndGet(count);
          return true;
        } else if (untilStall >= 0) {
          sinceCut = 0;
          return false;
        }
        untilStall = Long.MAX_VALUE;
        stalled.countDown();
        release = released;
      }
      release.await();
      return false;
    }
  }
}
