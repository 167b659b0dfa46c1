package dev.tidemark.testkit.postgres;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * Creates the next databases and drops the last while a test runs. Those are a third of a short
 * test's time, and much of it is the server waiting.
 */
final class DatabaseStock {
  private static final int AHEAD = 2;

  private final PostgresServer server;
  private final Deque<CompletableFuture<String>> coming = new ArrayDeque<>();
  private final Executor threads =
      Executors.newFixedThreadPool(
          2, Thread.ofPlatform().name("tidemark-postgres-databases").daemon().factory());

  /** Takes a throw-away cluster, on which it does no harm that some databases are left over. */
  DatabaseStock(PostgresServer server) {
    this.server = server;
  }

  String take() {
    return next().join();
  }

  void discard(String name) {
    // The cluster may stop first, and then there is nothing to report.
    CompletableFuture<?> _ = CompletableFuture.runAsync(() -> server.dropDatabase(name), threads);
  }

  private synchronized CompletableFuture<String> next() {
    while (coming.size() <= AHEAD) {
      coming.add(CompletableFuture.supplyAsync(server::createDatabase, threads));
    }
    return coming.remove();
  }
}
