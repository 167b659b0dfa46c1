package dev.tidemark.interop.faults;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.faults.Replicas;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A column that a trigger stamps on every replica still ends with one value. */
class StampsTest {
  private static final Scope SCOPE = Scope.allTables("shop");

  @ParameterizedTest
  @CsvSource({"H2, true", "SQLITE, true", "POSTGRES, true", "POSTGRES, false"})
  void starConverges(Kind kind, boolean beforeProvisioning) {
    try (Replicas replicas = Replicas.of(kind.databases(), kind.databases(), 2)) {
      replicas.all().forEach(StampsTest::createTable);
      replicas.hub().execute("INSERT INTO product (id, name) VALUES (1, 'old'), (2, 'old')");
      if (!beforeProvisioning) {
        replicas.syncAll(SCOPE);
      }
      replicas.all().forEach(StampsTest::stamp);
      replicas.syncAll(SCOPE);
      assertThatReplicas(replicas.all()).haveConverged(SCOPE);

      replicas.hub().execute("UPDATE product SET name = 'hub' WHERE id = 1");
      replicas.member(0).execute("UPDATE product SET name = 'member' WHERE id = 2");
      replicas.member(1).execute("INSERT INTO product (id, name) VALUES (3, 'new')");
      // Both members stamp the hub's write before either hears of the other.
      replicas.orchestrator(1).withDirection(SyncDirection.DOWNLOAD).synchronize(SCOPE);
      replicas.syncAll(SCOPE);

      assertThatReplicas(replicas.all()).haveConverged(SCOPE);
      assertThat(replicas.hub().column("SELECT name FROM product ORDER BY id"))
          .containsExactly("hub", "member", "new");
      for (TestDatabase database : replicas.all()) {
        assertThat(database.provider().conflictLog().count()).isZero();
        Object before = database.value("SELECT stamped FROM product WHERE id = 1");
        database.execute("UPDATE product SET name = 'later' WHERE id = 1");
        assertThat(database.value("SELECT stamped FROM product WHERE id = 1")).isNotEqualTo(before);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"UPLOAD", "DOWNLOAD", "BOTH"})
  void ringGoesQuiet(SyncDirection direction) {
    try (Replicas replicas = Replicas.of(Kind.H2.databases(), Kind.H2.databases(), 2)) {
      List<TestDatabase> ring = replicas.all();
      ring.forEach(StampsTest::createTable);
      ring.forEach(StampsTest::stamp);
      replicas.hub().execute("INSERT INTO product (id, name) VALUES (1, 'new')");

      for (int turn = 0; turn < 12; turn++) {
        SyncOrchestrator.between(ring.get(turn % 3).provider(), ring.get((turn + 1) % 3).provider())
            .withDirection(direction)
            .synchronize(SCOPE);
      }

      assertThatReplicas(ring).haveConverged(SCOPE);
    }
  }

  @Test
  void hubsTriggerActsOnAWriteThatAnotherMemberHasStamped() {
    try (Replicas replicas = Replicas.of(Kind.H2.databases(), Kind.H2.databases(), 2)) {
      replicas.all().forEach(StampsTest::createTable);
      stamp(replicas.hub());
      stamp(replicas.member(1));
      replicas.syncAll(SCOPE);
      replicas.member(0).execute("INSERT INTO product (id, name) VALUES (1, 'new')");
      SyncOrchestrator.between(replicas.member(1).provider(), replicas.member(0).provider())
          .synchronize(SCOPE);
      long ofTheMember = replicas.member(1).number("SELECT stamped FROM product");

      replicas.syncAll(SCOPE);

      assertThatReplicas(replicas.all()).haveConverged(SCOPE);
      assertThat(replicas.hub().number("SELECT stamped FROM product")).isGreaterThan(ofTheMember);
    }
  }

  private static void createTable(TestDatabase database) {
    database.execute(
        "CREATE TABLE product (id {int} PRIMARY KEY, name {text(9)} CHECK (name <> ''),"
            + " notes {clob} DEFAULT 'a, \"b\"', twice {computed(id * 2)}, stamped {bigint})");
  }

  private static void stamp(TestDatabase database) {
    database.execute(database.factory().stampingTrigger("product", "id", "stamped"));
  }
}
