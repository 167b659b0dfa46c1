package dev.tidemark.benchmarks.fleet;

import dev.tidemark.engine.SyncOrchestrator;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "members",
    showDefaultValues = true,
    description = "Syncs many members, all writing, with one hub behind two hub processes.")
final class MembersCommand extends FleetBenchmark {
  private static final int FIRST_ROWS = 100;

  @Option(names = "-d", paramLabel = "NAME", description = "The hub's database, on a server.")
  String database = "postgresql";

  @Option(names = "--members", split = ",", paramLabel = "N", description = "The sizes of fleet.")
  List<Integer> sizes = List.of(10, 100, 1000);

  @Option(names = "--syncs", paramLabel = "N", description = "The least number to time in a phase.")
  int syncs = 1000;

  @Option(names = "--threads", paramLabel = "N", description = "Members that sync at a time.")
  int threads = 8;

  @Override
  void run() throws Exception {
    require(
        syncs > 0 && threads > 0 && Collections.min(sizes) > 0, "Every number must be at least 1.");
    print("| members | phase | syncs | rows a sync | syncs a second | median | 99th percentile |");
    print("|--:|---|--:|--:|--:|--:|--:|");
    List<String> idleBytes = new ArrayList<>();
    try (Sites hubs = sites(database)) {
      for (int size : sizes) {
        idleBytes.add(measure(hubs.open(), size) + " at " + size + " members");
      }
    }
    print("%nBytes of an idle sync, both ways and with headers: %s", String.join(", ", idleBytes));
  }

  /** Returns the bytes of an idle sync. */
  private long measure(Site hub, int size) throws Exception {
    hub.createTable(TABLE, FIRST_ROWS);
    try (Sites sites = Sites.inMemory();
        Hubs hubs = new Hubs(database, hub, 2)) {
      List<Device> devices = new ArrayList<>();
      while (devices.size() < size) {
        Site site = sites.open();
        devices.add(new Device(site, hubs.connect(site, devices.size())));
      }
      int rounds = (syncs + size - 1) / size;
      AtomicInteger lastId = new AtomicInteger(FIRST_ROWS);
      phase("first", devices, 1, device -> {});
      Write insert = device -> device.site().insert(TABLE, lastId.incrementAndGet(), 1);
      // A large fleet's first syncs have warmed the JVMs up.
      if (rounds > 1) {
        phase("warming up", devices, rounds, insert);
      }
      phase("writing", devices, rounds, insert);
      phase("catching up", devices, 1, device -> {});
      hub.checkEqual(sites.opened(), TABLE, lastId.get());
      if (phase("idle", devices, rounds, device -> {}) > 0) {
        throw new IllegalStateException("Rows travelled after the fleet had converged.");
      }
      return hubs.bytesOfIdleSync(devices.getFirst().site(), 0);
    }
  }

  /** Has every member sync once in each round, and returns the rows that travelled. */
  private long phase(String name, List<Device> devices, int rounds, Write write) throws Exception {
    Timings timings = new Timings();
    AtomicLong rows = new AtomicLong();
    List<Callable<Long>> round = new ArrayList<>();
    for (Device device : devices) {
      round.add(() -> {
        write.to(device);
        timings.time(() -> rows.addAndGet(device.orchestrator().synchronize(SCOPE).sentRows()));
        return rows.get();
      });
    }
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    long start = System.nanoTime();
    try {
      for (int i = 0; i < rounds; i++) {
        for (Future<Long> sync : pool.invokeAll(round)) {
          sync.get();
        }
      }
    } finally {
      pool.shutdown();
    }
    print(
        "| %,d | %s | %,d | %,d | %,.0f | %.1f ms | %.1f ms |",
        devices.size(),
        name,
        timings.count(),
        rows.get() / timings.count(),
        timings.count() * 1e9 / (System.nanoTime() - start),
        timings.median(),
        timings.percentile(99));
    return rows.get();
  }

  private interface Write {
    void to(Device device) throws SQLException;
  }

  private record Device(Site site, SyncOrchestrator orchestrator) {}
}
