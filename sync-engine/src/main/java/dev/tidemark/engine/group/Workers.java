package dev.tidemark.engine.group;

import dev.tidemark.api.Cancellation;
import dev.tidemark.api.SyncCancelledException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** The threads of one run. They are never interrupted, which would close an embedded database. */
final class Workers implements AutoCloseable {
  private static final long POLL_MILLIS = 50;

  private final int limit;
  private final Cancellation outer;
  private final Cancellation cancellation = new Cancellation();
  private boolean interrupted;

  Workers(int limit, Cancellation outer) {
    this.limit = limit;
    this.outer = outer;
  }

  /** Returns what stops the work when the run is cancelled or its thread interrupted. */
  Cancellation cancellation() {
    return cancellation;
  }

  /** Starts the work on the items in their order, and returns once all threads have ended. */
  <T> void forEach(List<T> items, Consumer<T> work) {
    passOnCancellation();
    Queue<T> waiting = new ConcurrentLinkedQueue<>(items);
    AtomicReference<Throwable> crash = new AtomicReference<>();
    List<Thread> threads = new ArrayList<>();
    while (threads.size() < Math.min(limit, items.size())) {
      Thread thread = new Thread(() -> drain(waiting, work), "tidemark-group");
      thread.setUncaughtExceptionHandler((_, error) -> {
        crash.compareAndSet(null, error);
        cancellation.cancel();
      });
      thread.start();
      threads.add(thread);
    }
    threads.forEach(this::await);
    passOnCancellation();
    if (crash.get() instanceof Error error) {
      throw error;
    } else if (crash.get() != null) {
      throw new IllegalStateException(crash.get());
    }
    if (cancellation.isCancelled()) {
      throw new SyncCancelledException("The group's run was cancelled. Run it again to finish it.");
    }
  }

  private <T> void drain(Queue<T> waiting, Consumer<T> work) {
    for (T item = waiting.poll();
        item != null && !cancellation.isCancelled();
        item = waiting.poll()) {
      work.accept(item);
    }
  }

  private void await(Thread thread) {
    while (thread.isAlive()) {
      try {
        thread.join(POLL_MILLIS);
      } catch (InterruptedException e) {
        interrupted = true;
      }
      passOnCancellation();
    }
  }

  private void passOnCancellation() {
    interrupted |= Thread.interrupted();
    if (interrupted || outer.isCancelled()) {
      cancellation.cancel();
    }
  }

  /** Gives the caller its interrupt back. */
  @Override
  public void close() {
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
