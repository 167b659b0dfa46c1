package dev.tidemark.h2;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.h2.H2Databases;
import org.junit.jupiter.api.Test;

/** A check for a restore that fails once must be made again. */
class RetriedHandshakeTest {
  private static final Scope ALL = Scope.allTables("all");

  @Test
  void restoreIsNoticedAfterATransientFailureOfTheCheck() {
    H2Databases h2 = new H2Databases(H2SyncProvider::of);
    try (TestDatabase hub = h2.create();
        TestDatabase member = h2.create();
        TestDatabase child = h2.create()) {
      hub.execute("CREATE TABLE t (id INT PRIMARY KEY)");
      sync(member.provider(), hub);
      try (TestDatabase backup = member.copy()) {
        member.execute("INSERT INTO t VALUES (0)");
        sync(member.provider(), hub);
        member.restore(backup);
      }
      for (int id = 1; id <= 5; id++) {
        member.execute("INSERT INTO t VALUES (" + id + ")");
        sync(child.provider(), member);
      }

      sync(
          FaultyLink.to(member.provider())
              .withTransientFaults()
              .failBefore(FaultyLink.Call.CONFIRM_HISTORY),
          hub);

      assertThat(hub.count("t")).isEqualTo(6);
      assertThatReplicas(hub, member).haveEqualRows("t");
    }
  }

  private static void sync(SyncProvider local, TestDatabase remote) {
    SyncOrchestrator.between(local, remote.provider()).synchronize(ALL);
  }
}
