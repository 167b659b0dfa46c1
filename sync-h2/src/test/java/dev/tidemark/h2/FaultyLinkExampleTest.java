package dev.tidemark.h2;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.FaultyLink.Call;
import dev.tidemark.testkit.faults.Replicas;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The example of the testing manual, and the ways in which its assertion fails. */
class FaultyLinkExampleTest {
  private final Scope notes = Scope.allTables("notes");
  private final Replicas replicas = Replicas.inMemory(H2SyncProvider::of, 2);

  FaultyLinkExampleTest() {
    replicas
        .hub()
        .execute(
            "CREATE TABLE note (id INT PRIMARY KEY, body VARCHAR(40))",
            "INSERT INTO note VALUES (1, 'hi')");
  }

  @AfterEach
  void close() {
    replicas.close();
  }

  @Test
  void syncSurvivesATransientFault() {
    FaultyLink link =
        FaultyLink.to(replicas.hub().provider()).withTransientFaults().failBefore(Call.READ);
    SyncOrchestrator.between(replicas.member(0).provider(), link).synchronize(notes);
    replicas.syncAll(notes);

    assertThatReplicas(replicas.all()).haveConverged(notes);
    assertThat(link.calls()).filteredOn(Call.READ::equals).hasSize(2);
  }

  @Test
  void replicasThatDifferHaveNotConverged() {
    replicas.syncAll(notes);
    replicas.member(1).execute("UPDATE note SET body = 'unsent'");

    assertHasNotConverged("(ID=1, BODY=unsent)");
  }

  @Test
  void equalReplicasWithChangesToSendHaveNotConverged() {
    replicas.syncAll(notes);
    replicas.all().forEach(each -> each.execute("UPDATE note SET body = 'alike'"));

    assertHasNotConverged("one more sync");
  }

  @Test
  void equalReplicasWithAParkedRowHaveNotConverged() {
    replicas.syncAll(notes);
    replicas.hub().execute("ALTER TABLE note ADD CHECK (id < 2)");
    replicas.member(0).execute("INSERT INTO note VALUES (2, 'refused')");
    replicas.orchestrator(0).withDirection(SyncDirection.UPLOAD).synchronize(notes);
    replicas.member(0).execute("DELETE FROM note WHERE id = 2");

    assertHasNotConverged("rows parked");
  }

  private void assertHasNotConverged(String reason) {
    assertThatThrownBy(() -> assertThatReplicas(replicas.all()).haveConverged(notes))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(reason);
  }
}
