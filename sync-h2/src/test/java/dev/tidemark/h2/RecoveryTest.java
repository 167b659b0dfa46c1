package dev.tidemark.h2;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.LoggedConflict;
import dev.tidemark.api.Scope;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.DatabaseFactory;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.Transaction;
import dev.tidemark.testkit.h2.H2Databases;
import org.junit.jupiter.api.Test;

/** Recovery from what only H2 lets happen. */
class RecoveryTest {
  private static final Scope ALL = Scope.allTables("all");

  @Test
  void childThatSlippedPastItsParentsDeleteIsRemovedAndLogged() {
    DatabaseFactory h2 = new H2Databases(H2SyncProvider::of);
    try (TestDatabase hub = h2.create();
        TestDatabase member = h2.create()) {
      SyncOrchestrator pair = SyncOrchestrator.between(member.provider(), hub.provider());
      hub.execute(
          "CREATE TABLE t (id INT PRIMARY KEY)",
          "INSERT INTO t VALUES (0)",
          "CREATE TABLE child (id INT PRIMARY KEY, t_id INT REFERENCES t (id))");
      pair.synchronize(ALL);
      hub.execute("DELETE FROM t");
      try (Transaction open = member.begin()) {
        open.execute("INSERT INTO child VALUES (1, 0)");
        pair.synchronize(ALL);
        open.commit();
      }
      assertThat(member.count("child") - member.count("t"))
          .as("orphans that H2 let through")
          .isOne();

      assertThat(pair.synchronize(ALL).parkedRows()).isZero();

      assertThat(member.count("child")).isZero();
      assertThat(member.provider().conflictLog().list())
          .extracting(LoggedConflict::table)
          .contains("CHILD");
      assertThatReplicas(hub, member).haveEqualRows("t", "child");
    }
  }
}
