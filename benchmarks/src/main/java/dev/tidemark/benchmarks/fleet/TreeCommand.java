package dev.tidemark.benchmarks.fleet;

import dev.tidemark.engine.group.GroupMember;
import dev.tidemark.engine.group.GroupResult;
import dev.tidemark.engine.group.SyncGroup;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "tree",
    showDefaultValues = true,
    description = "Runs a group of three tiers, in which every database has written.")
final class TreeCommand extends FleetBenchmark {
  private static final int ROWS = 10;

  @Option(names = "-d", paramLabel = "NAME", description = "The database.")
  String database = "h2";

  @Option(names = "--relays", paramLabel = "N", description = "The hub's members.")
  int relays = 9;

  @Option(names = "--leaves", paramLabel = "N", description = "Each relay's members.")
  int leaves = 10;

  @Override
  void run() throws SQLException, IOException {
    require(relays > 0 && leaves > 0, "Every number must be at least 1.");
    try (Sites sites = sites(database)) {
      Site hub = sites.open();
      hub.createTable(TABLE, ROWS);
      SyncGroup tree = SyncGroup.around(hub.provider());
      for (int relay = 0; relay < relays; relay++) {
        SyncGroup tier = SyncGroup.around(sites.open().provider());
        for (int leaf = 0; leaf < leaves; leaf++) {
          tier = tier.withMember("leaf " + relay + "." + leaf, sites.open().provider());
        }
        tree = tree.withMember(GroupMember.of("relay " + relay, tier));
      }
      List<Site> all = sites.opened();
      print("%d databases in three tiers%n%n| run | syncs | conflicts | time |", all.size());
      print("|---|--:|--:|--:|");
      run("first", tree, all, ROWS);
      for (int i = 0; i < all.size(); i++) {
        all.get(i).insert(TABLE, ROWS * (i + 1) + 1, ROWS);
        all.get(i).execute("UPDATE " + TABLE + " SET amount = " + (100 + i) + " WHERE id = 1");
      }
      run("all have written", tree, all, ROWS * (all.size() + 1));
      run("idle", tree, all, ROWS * (all.size() + 1));
    }
  }

  private void run(String name, SyncGroup tree, List<Site> all, int rows) throws SQLException {
    GroupResult result = tree.synchronize(SCOPE);
    if (!result.isConverged()) {
      throw new IllegalStateException(result.toString());
    }
    all.getFirst().checkEqual(all, TABLE, rows);
    print(
        "| %s | %d | %d | %,d ms |",
        name, result.syncCount(), result.conflictCount(), result.duration().toMillis());
  }
}
