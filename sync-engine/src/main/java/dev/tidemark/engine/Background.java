package dev.tidemark.engine;

import dev.tidemark.api.Side;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncCancelledException;
import dev.tidemark.api.SyncException;
import dev.tidemark.api.protocol.Deadline;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** Runs one side's reading on a thread of its own, while the caller works with the other. */
final class Background {
  private static final long POLL_MILLIS = 50;

  private Background() {}

  static <T> CompletableFuture<T> start(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, Background::onNewThread);
  }

  // A thread costs little beside the reading of a batch, and this way none outlives its sync.
  private static void onNewThread(Runnable work) {
    Thread.ofPlatform().name("tidemark-reader").daemon().start(work);
  }

  static <T> T await(CompletableFuture<T> result, Deadline deadline) {
    while (true) {
      try {
        return result.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        deadline.check();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        deadline.check();
      } catch (ExecutionException e) {
        throw e.getCause() instanceof SyncException failure
            ? failure
            : new StoreException("Reading the source failed: " + e.getCause(), e, false);
      }
    }
  }

  /** Does the same work for both sides at once. If the local side's fails, the other is stopped. */
  static <T> Map<Side, T> onBothSides(Deadline deadline, BiFunction<Side, Deadline, T> work) {
    AtomicBoolean abandoned = new AtomicBoolean();
    CompletableFuture<T> remote =
        start(() ->
            work.apply(
                Side.REMOTE,
                () -> {
                  deadline.check();
                  if (abandoned.get()) {
                    throw new SyncCancelledException("The other side has failed.");
                  }
                }));
    try {
      return Map.of(
          Side.LOCAL, work.apply(Side.LOCAL, deadline), Side.REMOTE, await(remote, deadline));
    } finally {
      abandoned.set(true);
      remote.handle((result, failure) -> true).completeOnTimeout(false, 1, TimeUnit.SECONDS).join();
    }
  }
}
