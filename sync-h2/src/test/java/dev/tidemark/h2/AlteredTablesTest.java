package dev.tidemark.h2;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.h2.H2Databases;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** DDL that a host runs on a tracked table without lifting its tracking. */
class AlteredTablesTest {
  private static final Scope ALL = Scope.allTables("all");

  private final H2Databases h2 = new H2Databases(H2SyncProvider::of);
  private final TestDatabase hub = h2.create();
  private final TestDatabase member = h2.create();

  @AfterEach
  void close() {
    hub.close();
    member.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          INT           | BIGINT        | 1                     | 5000000000
          VARCHAR(1)    | VARCHAR(9)    | 'a'                   | 'longer'
          CHAR(1)       | CHAR(9)       | 'a'                   | 'longer'
          VARBINARY(1)  | VARBINARY(9)  | X'01'                 | X'0102'
          NUMERIC(2, 1) | NUMERIC(9, 4) | 1.5                   | 1.5001
          TIMESTAMP(0)  | TIMESTAMP(6)  | '2020-01-02 03:04:05' | '2020-01-02 03:04:05.000001'
          """)
  void widenedKeyTakesWiderValuesAtOnce(String narrow, String wide, String small, String large) {
    hub.execute(
        "CREATE TABLE t (id " + narrow + " PRIMARY KEY, v INT)",
        "INSERT INTO t VALUES (" + small + ", 1)");
    sync();
    List.of(hub, member)
        .forEach(each -> each.execute("ALTER TABLE t ALTER COLUMN id SET DATA TYPE " + wide));
    hub.execute("INSERT INTO t VALUES (" + large + ", 2)", "UPDATE t SET v = v + 10");

    assertThat(sync().downloadedRows()).isEqualTo(2);

    assertThatReplicas(hub, member).haveEqualRows("t");
  }

  @Test
  void changedKeyIsNoticedBeforeAnyRowMoves() {
    hub.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, v INT NOT NULL)", "INSERT INTO t VALUES (1, 2)");
    sync();
    for (TestDatabase each : List.of(hub, member)) {
      each.execute(
          "DROP TABLE t CASCADE",
          "CREATE TABLE t (id INT, v INT PRIMARY KEY)",
          "INSERT INTO t VALUES (1, 2)");
    }
    member.execute("INSERT INTO t VALUES (1, 3)");
    assertThatThrownBy(this::sync)
        .isInstanceOf(ScopeException.class)
        .hasMessageContainingAll("primary key of table T has changed", "restoreTracking");

    List.of(hub, member).forEach(each -> each.provider().restoreTracking());

    assertThat(sync().uploadedRows()).isOne();
    assertThatReplicas(hub, member).haveEqualRows("t");
  }

  @Test
  void renamedTableIsANewOneAndItsOldTrackingCanBeRemoved() {
    hub.execute("CREATE TABLE t (id INT PRIMARY KEY, v INT)", "INSERT INTO t VALUES (1, 1)");
    sync();
    hub.execute("ALTER TABLE t RENAME TO u", "INSERT INTO u VALUES (2, 2)");

    assertThat(sync().leftOut())
        .containsExactly("Table T is left out: the remote side has dropped it.");
    hub.provider().restoreTracking();
    hub.execute("INSERT INTO u VALUES (3, 3)");

    assertThat(sync().downloadedRows()).isOne();
    assertThat(hub.number("SELECT COUNT(DISTINCT trigger_name) FROM information_schema.triggers"))
        .isOne();
    assertThatReplicas(hub, member).haveEqualRows("u");
  }

  @Test
  void columnWithADefaultThatIsNotConstantIsFetchedAndKeepsItsDefault() {
    hub.execute("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
    sync();
    hub.execute("ALTER TABLE t ADD token UUID DEFAULT RANDOM_UUID() NOT NULL");
    member.execute("INSERT INTO t VALUES (2)");
    sync();
    member.execute("INSERT INTO t (id) VALUES (3)");

    assertThat(sync().parkedRows()).isZero();

    assertThat(member.provider().conflictLog().count() + hub.provider().conflictLog().count())
        .isZero();
    assertThatReplicas(hub, member).haveEqualRows("t");
  }

  private SyncResult sync() {
    return SyncOrchestrator.between(member.provider(), hub.provider()).synchronize(ALL);
  }
}
