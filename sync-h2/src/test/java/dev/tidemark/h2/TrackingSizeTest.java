package dev.tidemark.h2;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.CleanupResult;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.engine.dialect.Jdbc;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What tracking takes in a file, and that it does not grow with history. */
class TrackingSizeTest {
  private static final Scope ALL = Scope.allTables("all");

  @TempDir Path folder;

  @Test
  void statusAgreesWithTheEstimate() throws SQLException {
    String url = "jdbc:h2:" + folder.resolve("hub");
    try (SyncProvider hub = H2SyncProvider.open(url);
        SyncProvider member = H2SyncProvider.open("jdbc:h2:" + folder.resolve("member"));
        Connection host = DriverManager.getConnection(url)) {
      Jdbc.execute(host, "CREATE TABLE t (id BIGINT PRIMARY KEY)");
      long expected = 20_000 * hub.estimateTracking(ALL).getFirst().bytesPerChangedRow();
      hub.provision(ALL);
      Jdbc.execute(host, "INSERT INTO t SELECT x FROM SYSTEM_RANGE(1, 20000)");
      SyncOrchestrator.between(member, hub).synchronize(ALL);

      assertThat(hub.status().table("t").trackingBytes())
          .isBetween(expected * 3 / 4, expected * 5 / 4);
    }
  }

  @Test
  void historyLeavesNothingBehind() throws SQLException {
    deleteSyncAndCleanUp(50, 200);
  }

  @Test
  @Tag("long")
  void millionDeletesInTenThousandSyncsLeaveNothingBehind() throws SQLException {
    deleteSyncAndCleanUp(10_000, 100);
  }

  private static void deleteSyncAndCleanUp(int syncs, int deletesEach) throws SQLException {
    String[] urls = {"jdbc:h2:mem:" + UUID.randomUUID(), "jdbc:h2:mem:" + UUID.randomUUID()};
    try (SyncProvider hub = H2SyncProvider.open(urls[0]);
        SyncProvider member = H2SyncProvider.open(urls[1]);
        Connection atHub = DriverManager.getConnection(urls[0]);
        Connection atMember = DriverManager.getConnection(urls[1])) {
      long rows = (long) syncs * deletesEach;
      Jdbc.execute(
          atHub,
          "CREATE TABLE t (id BIGINT PRIMARY KEY) AS SELECT x FROM SYSTEM_RANGE(1, " + rows + ")");
      SyncOrchestrator pair = SyncOrchestrator.between(member, hub);
      pair.synchronize(ALL);
      List<Integer> firstSizes = List.of(hub.knowledge(ALL).size(), member.knowledge(ALL).size());
      for (long sync = 1; sync <= syncs; sync++) {
        Jdbc.execute(
            sync % 2 == 0 ? atHub : atMember, "DELETE FROM t WHERE id <= " + sync * deletesEach);
        assertThat(pair.synchronize(ALL).sentRows()).isEqualTo(deletesEach);
      }

      assertThat(List.of(hub.knowledge(ALL).size(), member.knowledge(ALL).size()))
          .isEqualTo(firstSizes);
      for (SyncProvider each : List.of(hub, member)) {
        assertThat(each.cleanUp(Duration.ZERO)).isEqualTo(new CleanupResult(rows, List.of()));
        assertThat(each.status().table("t").tombstones()).isZero();
      }
      assertThat(Jdbc.queryLong(atHub, "SELECT COUNT(*) FROM tidemark.history"))
          .as("the first tick, and the last two")
          .isEqualTo(3);
      assertThat(pair.synchronize(ALL).sentRows()).isZero();
    }
  }
}
