package dev.tidemark.engine;

import dev.tidemark.api.SyncCancelledException;
import dev.tidemark.api.SyncTimeoutException;
import dev.tidemark.api.protocol.Deadline;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The time that one sync has used, and the reasons for which it must stop. */
final class RunClock implements Deadline {
  private static final long PAUSE_STEP_MILLIS = 20;

  private final long start = System.nanoTime();
  private final Thread caller = Thread.currentThread();
  private final Settings settings;
  private volatile boolean interrupted;

  RunClock(Settings settings) {
    this.settings = settings;
  }

  /** Gives the caller its interrupt back. */
  void stop() {
    if (interrupted) {
      caller.interrupt();
    }
  }

  Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - start);
  }

  @Override
  public void check() {
    // Set aside until the sync has rolled back: an embedded database may close its file otherwise.
    if (caller.equals(Thread.currentThread()) && Thread.interrupted()) {
      interrupted = true;
    }
    if (settings.cancellation.isCancelled() || interrupted || caller.isInterrupted()) {
      throw new SyncCancelledException("The sync was cancelled. Run it again to finish it.");
    }
    if (settings.timeout != null && elapsed().compareTo(settings.timeout) > 0) {
      throw new SyncTimeoutException(
          "The sync did not finish within its time-out of "
              + settings.timeout.toMillis()
              + " ms. Run it again, with a longer time-out or in batched mode if it has much to do.");
    }
  }

  /** Waits for a random time that doubles with each attempt, so that rivals fall out of step. */
  void backOff(int attempt, Duration atLeast) {
    long ceiling = Math.max(25L << Math.min(attempt, 6), 2 * atLeast.toMillis());
    long millis = ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling);
    for (; millis > 0; millis -= PAUSE_STEP_MILLIS) {
      check();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(Math.min(millis, PAUSE_STEP_MILLIS)));
    }
  }
}
