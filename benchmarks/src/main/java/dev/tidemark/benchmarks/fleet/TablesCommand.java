package dev.tidemark.benchmarks.fleet;

import dev.tidemark.api.Scope;
import dev.tidemark.engine.SyncOrchestrator;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "tables",
    showDefaultValues = true,
    description = "Times the first sync and an idle one, as a scope's tables grow in number.")
final class TablesCommand extends FleetBenchmark {
  private static final int ROWS = 10;

  @Option(names = "-d", split = ",", paramLabel = "NAME", description = "The databases.")
  List<String> databases = List.of("h2");

  @Option(names = "--tables", split = ",", paramLabel = "N", description = "The sizes of scope.")
  List<Integer> sizes = List.of(10, 1000);

  @Option(names = "--repeats", paramLabel = "N", description = "Idle syncs of each size.")
  int repeats = 2000;

  @Override
  void run() throws SQLException, IOException {
    require(repeats > 0 && Collections.min(sizes) > 0, "Every number must be at least 1.");
    print("| database | tables | provision and load | idle sync | / first | one row |");
    print("|---|--:|--:|--:|--:|--:|");
    for (String database : databases) {
      try (Sites sites = sites(database)) {
        List<Pair> pairs = new ArrayList<>();
        for (int tables : sizes) {
          pairs.add(new Pair(sites.open(), sites.open(), tables));
        }
        measure(database, pairs);
      }
    }
  }

  // The sizes take turns, so that they share one warm-up and one load on the machine.
  private void measure(String database, List<Pair> pairs) throws SQLException {
    for (int round = -repeats; round < repeats; round++) {
      for (Pair pair : pairs) {
        (round < 0 ? new Timings() : pair.idle).time(pair::sync);
      }
    }
    for (Pair pair : pairs) {
      Timings oneRow = pair.changeRows();
      print(
          "| %s | %,d | %.1f s | %.3f ms | %.1f | %.1f ms |",
          database,
          pair.tables,
          pair.load.median() / 1000,
          pair.idle.median(),
          pair.idle.median() / pairs.getFirst().idle.median(),
          oneRow.median());
    }
  }

  private static final class Pair {
    final Timings idle = new Timings();
    final int tables;
    final Timings load = new Timings();
    private final Scope scope;
    private final Site hub;
    private final Site member;

    Pair(Site hub, Site member, int tables) throws SQLException {
      this.hub = hub;
      this.member = member;
      this.tables = tables;
      Scope.Builder listed = Scope.builder("many");
      for (int table = 0; table < tables; table++) {
        hub.createTable(TABLE + table, ROWS);
        listed.tables(TABLE + table);
      }
      this.scope = listed.build();
      load.time(this::sync);
    }

    void sync() {
      SyncOrchestrator.between(member.provider(), hub.provider()).synchronize(scope);
    }

    Timings changeRows() throws SQLException {
      Timings timings = new Timings();
      for (int id = 1; id <= ROWS; id++) {
        member.execute("UPDATE " + TABLE + (tables - 1) + " SET amount = -1 WHERE id = " + id);
        timings.time(this::sync);
      }
      for (int table = 0; table < tables; table++) {
        hub.checkEqual(List.of(member), TABLE + table, ROWS);
      }
      return timings;
    }
  }
}
