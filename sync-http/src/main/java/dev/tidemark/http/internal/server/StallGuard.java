package dev.tidemark.http.internal.server;

import dev.tidemark.http.internal.Daemons;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Ends the connections of callers that stall, for which the JDK's server has no time-out. An
 * interrupt closes the socket that a thread waits on. No thread gets one while it does anything
 * else.
 */
public final class StallGuard implements AutoCloseable {
  private static final int MOST_AT_ONCE = 16 << 10;

  private final long timeoutNanos;
  private final Map<Thread, Long> waitingSince = new HashMap<>();
  private final ScheduledExecutorService timer = Daemons.timer("tidemark-stall-guard");

  public StallGuard(Duration timeout) {
    this.timeoutNanos = timeout.toNanos();
    Future<?> _ =
        timer.scheduleWithFixedDelay(
            this::interruptStalled, timeoutNanos, timeoutNanos / 4, TimeUnit.NANOSECONDS);
  }

  /** Runs a task that starts by waiting for a socket. */
  public void run(Runnable task) {
    enter();
    try {
      task.run();
    } finally {
      leave();
    }
  }

  synchronized void enter() {
    waitingSince.put(Thread.currentThread(), System.nanoTime());
  }

  synchronized void leave() {
    waitingSince.remove(Thread.currentThread());
    Thread.interrupted();
  }

  private synchronized void interruptStalled() {
    long now = System.nanoTime();
    waitingSince.forEach((thread, since) -> {
      if (now - since > timeoutNanos) {
        thread.interrupt();
      }
    });
  }

  int waitFor(SocketCall call) throws IOException {
    enter();
    try {
      return call.run();
    } finally {
      leave();
    }
  }

  InputStream guarding(InputStream in) {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        return waitFor(in::read);
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        return waitFor(() -> in.read(bytes, offset, length));
      }
    };
  }

  OutputStream guarding(OutputStream out) {
    return new OutputStream() {
      @Override
      public void write(int next) throws IOException {
        write(new byte[] {(byte) next}, 0, 1);
      }

      // A little at a time, so that a slow caller does not pass for one that has stalled.
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
          int from = offset + done;
          int count = Math.min(MOST_AT_ONCE, length - done);
          done +=
              waitFor(() -> {
                out.write(bytes, from, count);
                return count;
              });
        }
      }

      @Override
      public void flush() throws IOException {
        waitFor(() -> {
          out.flush();
          return 0;
        });
      }
    };
  }

  @Override
  public void close() {
    timer.shutdown();
  }

  interface SocketCall {
    int run() throws IOException;
  }
}
