package dev.tidemark.samples;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.h2.H2SyncProvider;
import dev.tidemark.testkit.DatabaseFactory;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.h2.H2Databases;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How an application tests its own scope and resolver with the kit. Copy it into your tests. */
class TestKitSampleTest {
  private static final Scope ORDERS = Scope.builder("orders").tables("orders", "line").build();

  // PostgresDatabases, SqliteDatabases and SqlServerDatabases work alike.
  private final DatabaseFactory databases = new H2Databases(H2SyncProvider::of);
  @AutoClose private final TestDatabase hub = databases.create();
  @AutoClose private final TestDatabase laptop = databases.create();

  @BeforeEach
  void takeAnOrderOffline() {
    hub.execute(
        "CREATE TABLE orders (id {int} PRIMARY KEY, state {text(10)})",
        "CREATE TABLE line (id {int} PRIMARY KEY, order_id {int} REFERENCES orders (id))");
    sync(hub.provider());
    laptop.execute("INSERT INTO orders VALUES (1, 'new')", "INSERT INTO line VALUES (1, 1)");
  }

  @Test
  void anOrderIsNeverSeenWithoutItsLines() {
    FaultyLink cutInTheMiddle = FaultyLink.to(hub.provider()).failAfterBatches(1);
    assertThatThrownBy(() -> sync(cutInTheMiddle)).hasMessageContaining(FaultyLink.MESSAGE);
    assertThat(hub.query("SELECT * FROM orders")).isEmpty();

    assertThat(sync(hub.provider()).uploadedRows()).isEqualTo(2);
    assertThatReplicas(hub, laptop).haveEqualRows("orders", "line");
  }

  @Test
  void aLostAnswerCausesNoConflict() {
    FaultyLink losesTheAnswer = FaultyLink.to(hub.provider()).failAfter(FaultyLink.Call.APPLY);
    assertThatThrownBy(() -> sync(losesTheAnswer)).hasMessageContaining(FaultyLink.MESSAGE);
    laptop.execute("UPDATE orders SET state = 'paid'");

    assertThat(sync(hub.provider()).conflictCount()).isZero();
    assertThat(hub.value("SELECT state FROM orders")).isEqualTo("paid");
  }

  private SyncResult sync(SyncProvider remote) {
    // A batch for each row, so that a link can be cut between any two.
    return SyncOrchestrator.between(laptop.provider(), remote)
        .withBatchBytes(1)
        .synchronize(ORDERS);
  }
}
