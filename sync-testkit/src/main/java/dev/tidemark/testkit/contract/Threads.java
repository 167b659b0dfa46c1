package dev.tidemark.testkit.contract;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Phaser;
import java.util.stream.Stream;

/** Runs parts of a test side by side. */
final class Threads {
  private Threads() {}

  static CompletableFuture<Void> start(Runnable task) {
    return CompletableFuture.runAsync(
        task, Thread.ofPlatform().name("tidemark-test").daemon()::start);
  }

  /** Starts the tasks at one moment, waits for all of them, and fails if any did. */
  static void together(List<Runnable> tasks) {
    Phaser gate = new Phaser(tasks.size());
    Stream<CompletableFuture<Void>> running =
        tasks.stream()
            .map(task ->
                start(() -> {
                  gate.arriveAndAwaitAdvance();
                  task.run();
                }));
    await(CompletableFuture.allOf(running.toArray(CompletableFuture<?>[]::new)));
  }

  /** Waits for a task, and throws what it threw. Unlike a join, the test's time-out ends it. */
  static void await(CompletableFuture<Void> task) {
    try {
      task.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException failure) {
        throw failure;
      }
      throw new AssertionError(e.getCause());
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  private static AssertionError interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new AssertionError("Interrupted.", cause);
  }
}
