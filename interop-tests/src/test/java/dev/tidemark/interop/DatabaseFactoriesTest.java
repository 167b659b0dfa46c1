package dev.tidemark.interop;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Scope;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.TestDatabase;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What other tests take on trust from the test kit. */
class DatabaseFactoriesTest {
  private static final Scope ALL = Scope.allTables("all");

  @ParameterizedTest
  @EnumSource
  void aRestoreBringsBackRowsTablesAndTracking(Product product) {
    try (TestDatabase database = product.create();
        TestDatabase member = Product.H2.create()) {
      database.execute(
          "CREATE TABLE parent (id {identity_key}, v {text(9)})",
          "CREATE TABLE child (id {int} PRIMARY KEY, parent_id {int} REFERENCES parent (id))",
          "INSERT INTO parent (v) VALUES ('kept')",
          "INSERT INTO child VALUES (1, 1)");
      database.provider().provision(ALL);
      var knowledge = database.provider().knowledge(ALL);
      try (TestDatabase backup = database.copy()) {
        database.execute("UPDATE parent SET v = 'lost'", "CREATE TABLE later (id {int})");

        database.restore(backup);

        assertThat(backup.provider().knowledge(ALL)).isEqualTo(knowledge);
      }
      assertThat(database.provider().knowledge(ALL)).isEqualTo(knowledge);
      assertThat(sync(member, database)).isEqualTo(2);
      database.execute("INSERT INTO parent (v) VALUES ('new')");
      assertThat(sync(member, database)).isOne();
      assertThat(member.column("SELECT v FROM parent ORDER BY id")).containsExactly("kept", "new");
      assertThatReplicas(database, member).haveEqualRows("parent", "child");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aLoadPastTheTriggersIsNotSeenAndTrackingGoesOn(Product product) {
    try (TestDatabase database = product.create();
        TestDatabase member = Product.H2.create()) {
      database.execute("CREATE TABLE t (id {int} PRIMARY KEY)");
      sync(member, database);

      database.factory().withoutTriggers(database, "t", "INSERT INTO t VALUES (1)");
      database.execute("INSERT INTO t VALUES (2)");

      sync(member, database);
      assertThat(member.column("SELECT id FROM t")).containsExactly(2L);
    }
  }

  private static long sync(TestDatabase member, TestDatabase hub) {
    return SyncOrchestrator.between(member.provider(), hub.provider())
        .synchronize(ALL)
        .downloadedRows();
  }
}
