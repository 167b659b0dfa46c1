package dev.tidemark.cli;

import dev.tidemark.api.Cancellation;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;

/** Turns Ctrl-C into a cancellation, and holds the exit until the databases are closed. */
final class CleanStop {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private CleanStop() {}

  static int around(Cancellation cancellation, IntSupplier command) {
    CountDownLatch finished = new CountDownLatch(1);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> cancelAndWait(cancellation, finished)));
    try {
      return command.getAsInt();
    } finally {
      finished.countDown();
    }
  }

  private static void cancelAndWait(Cancellation cancellation, CountDownLatch finished) {
    cancellation.cancel();
    try {
      // Giving up is safe too: a database rolls back what a dead process left open.
      var _ = finished.await(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
