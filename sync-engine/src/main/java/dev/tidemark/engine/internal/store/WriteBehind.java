package dev.tidemark.engine.internal.store;

import dev.tidemark.engine.dialect.Transactions;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Owns a transaction, and runs its writes in order. Once they are many it does so on a thread of
 * its own, which waits for nobody, so the lock is held no longer than the writes take.
 */
public final class WriteBehind implements AutoCloseable {
  private static final int ROWS_IN_PLACE = 8000;
  private static final int MOST_WAITING = 256;

  private final Transaction tx;
  private final Deque<CompletableFuture<?>> waiting = new ArrayDeque<>();
  private @Nullable ExecutorService thread;
  private volatile @Nullable Throwable failure;
  private volatile boolean abandoned;
  private long rows;
  private boolean ending;

  public WriteBehind(Transaction tx) {
    this.tx = tx;
  }

  /** Returns the transaction. Its connection is free only right after {@link #await}. */
  public Transaction tx() {
    return tx;
  }

  /** Returns whether writes have gone to the other thread. */
  public boolean isBehind() {
    return thread != null;
  }

  /** Runs a write of so many rows, now or later. */
  public void write(int count, Transactions.Writes writes) throws SQLException {
    rows += count;
    if (thread == null && rows > ROWS_IN_PLACE) {
      // The ledger's mark is read before the commit.
      tx.stamp();
      thread =
          Executors.newSingleThreadExecutor(
              Thread.ofPlatform().name("tidemark-writer").daemon().factory());
    }
    submit(() -> {
      if (failure == null && !abandoned) {
        writes.run();
      }
    });
    waitUntilLeft(MOST_WAITING);
    throwIfFailed();
  }

  /** Commits after the writes so far, and gives up the lock. {@link #await} tells how it went. */
  public void commit() {
    ending = true;
    submit(() -> {
      try (tx) {
        if (failure == null) {
          tx.commit();
        }
      }
    });
  }

  /** Waits for all that has been asked for, and throws if any of it has failed. */
  public void await() throws SQLException {
    waitUntilLeft(0);
    throwIfFailed();
  }

  private void submit(Transactions.Writes task) {
    Runnable noting =
        () -> {
          try {
            task.run();
          } catch (SQLException | RuntimeException | Error e) {
            failure = failure == null ? e : failure;
          }
        };
    if (thread == null) {
      noting.run();
    } else {
      waiting.add(CompletableFuture.runAsync(noting, thread));
    }
  }

  // It is never interrupted, since that closes an embedded database's file.
  private void waitUntilLeft(int tasks) {
    while (waiting.size() > tasks) {
      waiting.remove().join();
    }
  }

  private void throwIfFailed() throws SQLException {
    switch (failure) {
      case SQLException e -> throw e;
      case RuntimeException e -> throw e;
      case Error e -> throw e;
      case null, default -> {}
    }
  }

  /** Lets a commit that was asked for end, and otherwise rolls back. */
  @Override
  public void close() throws SQLException {
    abandoned = !ending;
    waitUntilLeft(0);
    if (thread != null) {
      thread.shutdown();
    }
    if (!ending) {
      ending = true;
      tx.close();
    }
  }
}
