package dev.tidemark.interop.faults;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Scope;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.faults.Fault;
import dev.tidemark.testkit.faults.FaultyDataSource;
import dev.tidemark.testkit.faults.JdbcCall;
import dev.tidemark.testkit.faults.Replicas;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A sync shares its pool with the host, whose next writes must not suffer from its failure. */
class AftermathTest {
  private static final Scope SCOPE = Scope.allTables("notes");

  @ParameterizedTest
  @EnumSource(names = {"H2", "SQLITE"})
  void hostsWritesAreKeptAndTrackedThoughTheRollbackFailed(Kind kind) {
    try (Replicas replicas = start(kind)) {
      TestDatabase member = replicas.member(0);
      FaultyDataSource faulty = FaultyDataSource.over(member.dataSource());
      // By the second batch the receiver has written a row, with the table's triggers muted.
      FaultyLink link =
          FaultyLink.to(kind.provider(faulty))
              .afterBatches(1, () -> faulty.failAt(1, AftermathTest::isRollback, Fault.ERROR))
              .failAfterBatches(1);

      assertThatThrownBy(() -> sync(link, replicas)).hasMessage(FaultyLink.MESSAGE);
      member.execute("INSERT INTO note VALUES (3)");

      assertThat(faulty.failedCall()).isPresent();
      sync(link, replicas);
      assertThat(replicas.hub().count("note")).isEqualTo(3);
      assertThatReplicas(replicas.all()).haveConverged(SCOPE);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "SQLITE"})
  void lockAndConnectionComeBackWhenMemoryRunsOut(Kind kind) {
    try (Replicas replicas = start(kind)) {
      FaultyDataSource faulty = FaultyDataSource.over(replicas.member(0).dataSource());
      SyncProvider member = kind.provider(faulty);
      faulty.failAt(1, call -> call.sql().startsWith("update"), Fault.OUT_OF_MEMORY);

      assertThatThrownBy(() -> sync(member, replicas)).isInstanceOf(OutOfMemoryError.class);

      assertThat(faulty.openConnections()).isZero();
      sync(member, replicas);
      assertThatReplicas(replicas.all()).haveConverged(SCOPE);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "SQLITE"})
  void brokenDeprovisioningLeavesNothingThatSpoilsTheNextSync(Kind kind) {
    try (Replicas replicas = start(kind)) {
      FaultyDataSource faulty = FaultyDataSource.over(replicas.member(0).dataSource());
      SyncProvider member = kind.provider(faulty);
      faulty.failAt(
          1, call -> call.sql().matches("(?i)drop (schema|table.*history).*"), Fault.ERROR);

      assertThatThrownBy(() -> member.forceDeprovision(SCOPE)).isInstanceOf(StoreException.class);

      sync(member, replicas);
      assertThatReplicas(replicas.all()).haveConverged(SCOPE);
    }
  }

  private static Replicas start(Kind kind) {
    Replicas replicas = Replicas.of(kind.databases(), kind.databases(), 1);
    replicas.hub().execute("CREATE TABLE note (id {int} PRIMARY KEY)");
    replicas.syncAll(SCOPE);
    replicas.hub().execute("INSERT INTO note VALUES (1), (2)");
    return replicas;
  }

  private static void sync(SyncProvider member, Replicas replicas) {
    SyncOrchestrator.between(member, replicas.hub().provider())
        .withBatchBytes(1)
        .synchronize(SCOPE);
  }

  private static boolean isRollback(JdbcCall call) {
    return call.method().equals("rollback") || call.sql().equals("rollback");
  }
}
