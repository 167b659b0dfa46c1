package dev.tidemark.benchmarks.fleet;

import dev.tidemark.api.SyncResult;
import dev.tidemark.benchmarks.database.Sql;
import dev.tidemark.engine.agent.SyncAgent;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "agent",
    showDefaultValues = true,
    description =
        "Times a change from one member to another, through their agents and an endpoint.")
final class AgentCommand extends FleetBenchmark {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @Option(names = "-d", paramLabel = "NAME", description = "The hub's database, on a server.")
  String database = "postgresql";

  @Option(names = "--changes", paramLabel = "N", description = "Changes that count.")
  int changes = 100;

  @Option(names = "--warm-ups", paramLabel = "N", description = "Changes before those.")
  int warmUps = 20;

  @Override
  void run() throws SQLException, IOException {
    require(changes > 0 && warmUps >= 0, "There must be a change to time.");
    try (Sites hubs = sites(database);
        Sites members = sites("h2")) {
      Site hub = hubs.open();
      hub.createTable(TABLE, 1);
      List<Site> pair = List.of(members.open(), members.open());
      try (Hubs processes = new Hubs(database, hub, 1);
          SyncAgent<SyncResult> one =
              SyncAgent.of(processes.connect(pair.get(0), 0), SCOPE).start();
          SyncAgent<SyncResult> other =
              SyncAgent.of(processes.connect(pair.get(1), 1), SCOPE).start()) {
        CompletableFuture.allOf(one.syncNow(), other.syncNow())
            .orTimeout(2, TimeUnit.MINUTES)
            .join();
        Timings timings = measure(pair);
        hub.checkEqual(pair, TABLE, 1 + warmUps + changes);
        print(
            "%d changes, from the write until it is seen: median %.0f ms, 99th percentile %.0f ms",
            timings.count(), timings.median(), timings.percentile(99));
      }
    }
  }

  private Timings measure(List<Site> pair) throws SQLException {
    Timings timings = new Timings();
    Random random = new Random(1);
    for (int change = 1; change <= warmUps + changes; change++) {
      // At any moment of the agents' polling, and past their pause after the last sync.
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(150 + random.nextInt(100)));
      long start = System.nanoTime();
      pair.get(change % 2).insert(TABLE, 1 + change, 1);
      String arrived = "SELECT COUNT(*) FROM " + TABLE + " WHERE id = " + (1 + change);
      while (Sql.number(pair.get(1 - change % 2).host(), arrived) == 0) {
        if (System.nanoTime() - start > PATIENCE.toNanos()) {
          throw new IllegalStateException("A change has not woken the agents.");
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
      }
      if (change > warmUps) {
        timings.addSince(start);
      }
    }
    return timings;
  }
}
