package dev.tidemark.h2.fleet;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static dev.tidemark.testkit.TestDatabase.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.snapshot.SnapshotResult;
import dev.tidemark.engine.snapshot.SnapshotWriter;
import dev.tidemark.engine.snapshot.SyncSnapshot;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SnapshotFillTest extends Snapshots {

  @BeforeEach
  void addRows() {
    insert(hub, 1, 499, 0);
  }

  @Test
  void manyFillAtOnceWithoutTheHubAndThenGetOnlyWhatIsNew() {
    toHub(member).synchronize(ALL);
    member.execute("UPDATE t SET v = 1 WHERE id < 5", "DELETE FROM t WHERE id = 9");
    toHub(member).synchronize(ALL);
    FaultyLink link = FaultyLink.to(hub.provider());
    SnapshotWriter.of(link, ALL).writeTo(folder);
    int calls = link.calls().size();
    List<TestDatabase> replicas = databases(4);

    try (SyncSnapshot snapshot = SyncSnapshot.in(folder)) {
      replicas.stream()
          .map(each -> CompletableFuture.runAsync(() -> snapshot.fill(each.provider(), ALL)))
          .toList()
          .forEach(CompletableFuture::join);
    }

    assertThat(link.calls()).hasSize(calls);
    assertThatReplicas(everyDatabase()).haveEqualRows("t");
    hub.execute("DELETE FROM t WHERE id = 1");
    replicas.getFirst().execute("UPDATE t SET v = 2 WHERE id IN (2, 100)");
    for (TestDatabase replica : replicas) {
      SyncResult result = toHub(replica).synchronize(ALL);
      assertThat(result.sentRows()).isEqualTo(3);
      assertThat(result.conflictCount()).isZero();
      assertLevelWithHub(replica);
    }
  }

  @Test
  void isReadyOnlyWhenWholeAndABrokenFillResumes() {
    hub.provider().provision(ALL);
    hub.execute("DELETE FROM t WHERE id = 0");
    assertThat(hub.provider().cleanUp(Duration.ZERO).purgedTombstones()).isOne();
    write(ALL);
    assertThat(SyncSnapshot.isReady(member.provider(), ALL)).isFalse();

    breakFill(ALL, 20);
    long held = member.count("t");
    assertThat(held).isBetween(200L, 498L);
    assertThat(SyncSnapshot.isReady(member.provider(), ALL)).isFalse();

    assertThat(fill(member, ALL).sentRows()).isLessThan(499 - held + 100);
    assertThat(SyncSnapshot.isReady(member.provider(), ALL)).isTrue();
    assertLevelWithHub(member);
  }

  @Test
  void brokenFillIsFinishedByALaterSnapshotOrByTheHub() {
    write(ALL);
    breakFill(ALL, 3);
    hub.execute("DELETE FROM t WHERE id = 1", "UPDATE t SET v = 1 WHERE id = 2");
    write(ALL);
    breakFill(ALL, 5);
    assertThat(member.rows("SELECT * FROM t WHERE id = 1")).isEmpty();

    assertThat(toHub(member).synchronize(ALL).conflictCount()).isZero();
    assertLevelWithHub(member);
  }

  @Test
  void refreshWritesAndSendsOnlyTheChangesInOneTransaction() {
    write(ALL);
    fill(member, ALL);
    hub.execute("UPDATE t SET v = 1 WHERE MOD(id, 5) = 0", "DELETE FROM t WHERE id = 1");

    SnapshotResult refresh = write(ALL);
    assertThat(refresh.readWhole()).isFalse();
    assertThat(refresh.writtenRows()).isEqualTo(101);
    assertThat(write(ALL).writtenBytes()).isZero();

    breakFill(ALL, 3);
    assertThat(member.rows("SELECT COUNT(*), SUM(v) FROM t")).containsExactly(row(500, 0));
    assertThat(SyncSnapshot.isReady(member.provider(), ALL)).isTrue();
    assertThat(fill(member, ALL).sentRows()).isEqualTo(101);
    assertLevelWithHub(member);
  }

  @Test
  void manyRefreshesAreMergedAndUnusedFilesGo() throws IOException {
    write(ALL);
    fill(member, ALL);
    int first = rowFiles().size();
    for (int round = 1; round <= 20; round++) {
      hub.update("UPDATE t SET v = ? WHERE id = ?", round, round % 2);
      assertThat(write(ALL).readWhole()).isFalse();
    }

    assertThat(rowFiles()).hasSizeLessThan(first + 8);
    assertThat(fill(member, ALL).sentRows()).isEqualTo(2);
    assertLevelWithHub(member);
    assertThat(fill(database(), ALL).sentRows()).isEqualTo(500);
  }

  @Test
  void rewriteKeepsTheFilesInWhichNothingChanged() {
    write(ALL);
    fill(member, ALL);
    hub.execute("DELETE FROM t WHERE id = 3", "UPDATE t SET v = 1 WHERE id = 400");

    assertThat(writer(ALL).rewrite(folder).writtenRows()).isBetween(2L, 200L);

    assertThat(fill(member, ALL).sentRows()).isEqualTo(2);
    assertLevelWithHub(member);
  }

  @Test
  void changesThatOutgrowTheRowsStartANewSnapshot() {
    write(ALL);
    insert(hub, 500, 11_000, 0);

    assertThat(SnapshotWriter.of(hub.provider(), ALL).writeTo(folder).readWhole()).isTrue();
  }

  @Test
  void replicaThatIsAheadIsLeftAsItIs() {
    write(ALL);
    hub.execute("DELETE FROM t WHERE id = 1");
    toHub(member).synchronize(ALL);

    assertThat(fill(member, ALL).sentRows()).isZero();
    assertLevelWithHub(member);
  }

  @Test
  void replicaWithRowsOfItsOwnKeepsThemOrLogsTheLoser() {
    hub.provider().provision(ALL);
    hub.execute("DELETE FROM t WHERE id = 9");
    hub.provider().cleanUp(Duration.ZERO);
    write(ALL);
    member.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, v INT)",
        "INSERT INTO t VALUES (1, 0), (2, 5), (900, 0)");

    assertThat(fill(member, ALL).conflictCount()).isOne();

    toHub(member).synchronize(ALL);
    assertThat(hub.count("t")).isEqualTo(500);
    assertLevelWithHub(member);
  }

  @Test
  void snapshotKeepsDeletesThatTheHubHasPurgedSince() {
    write(ALL);
    fill(member, ALL);
    hub.execute("DELETE FROM t WHERE id = 1");
    write(ALL);
    assertThat(hub.provider().cleanUp(Duration.ZERO).purgedTombstones()).isOne();

    assertThat(write(ALL).readWhole()).isFalse();
    assertThat(fill(member, ALL).downloadedRows()).isOne();
    assertLevelWithHub(member);
  }

  @Test
  void deleteThatNoSnapshotHasTakesTheHub() {
    write(ALL);
    fill(member, ALL);
    hub.execute("DELETE FROM t WHERE id = 1");
    hub.provider().cleanUp(Duration.ZERO);
    assertThat(write(ALL).readWhole()).isTrue();

    assertThatThrownBy(() -> fill(member, ALL))
        .isInstanceOf(ScopeException.class)
        .hasMessageContaining("missed deletes");

    toHub(member).synchronize(ALL);
    assertThat(hub.count("t")).isEqualTo(499);
    assertLevelWithHub(member);
  }

  @Test
  void restoredHubGetsBackWhatOnlyTheSnapshotHad() {
    hub.provider().provision(ALL);
    Path backup = folder.resolve("backup.sql");
    hub.execute("SCRIPT NOPASSWORDS TO '" + backup + "'");
    insert(hub, 600, 601, 0);
    write(ALL);
    hub.execute("DROP ALL OBJECTS", "RUNSCRIPT FROM '" + backup + "'");
    hub.reopen();
    insert(hub, 700, 702, 0);
    TestDatabase later = database();
    toHub(later).synchronize(ALL);

    assertThatThrownBy(() -> fill(later, ALL)).hasMessageContaining("restored");
    fill(member, ALL);
    assertThat(write(ALL).readWhole()).isTrue();
    toHub(member).synchronize(ALL);

    assertThat(hub.count("t")).isEqualTo(505);
    assertLevelWithHub(member);
  }

  @Test
  void newTableAndColumnArriveWithTheNextSnapshot() {
    write(ALL);
    fill(member, ALL);
    hub.execute(
        "ALTER TABLE t ADD note VARCHAR(9)",
        "UPDATE t SET note = 'n' WHERE id = 4",
        "CREATE TABLE child (t_id INT REFERENCES t, id INT PRIMARY KEY)",
        "INSERT INTO child VALUES (4, 1)");

    assertThat(write(ALL).readWhole()).isTrue();
    fill(member, ALL);

    assertThatReplicas(hub, member).haveEqualRows("t", "child");
    assertLevelWithHub(member);
  }

  @Test
  void neitherAReplicaNorItsSnapshotPassesForWholeBeforeANewColumnIsFetched() {
    write(ALL);
    fill(member, ALL);
    hub.execute("ALTER TABLE t ADD note VARCHAR(9) DEFAULT 'old'");
    member.execute("ALTER TABLE t ADD note VARCHAR(9)");
    SnapshotWriter ofRelay = SnapshotWriter.of(member.provider(), ALL);
    Path relayed = folder.resolve("relayed");
    ofRelay.writeTo(relayed);
    assertThat(SyncSnapshot.isReady(member.provider(), ALL)).isFalse();

    write(ALL);
    fill(member, ALL);

    assertThat(SyncSnapshot.isReady(member.provider(), ALL)).isTrue();
    ofRelay.writeTo(relayed);
    TestDatabase leaf = database();
    SyncSnapshot.in(relayed).fill(leaf.provider(), ALL);
    assertThatReplicas(hub, member, leaf).haveEqualRows("t");
  }

  @Test
  void columnThatTheScopeLeavesOutIsRefused() {
    write(ALL);
    Scope narrow = Scope.builder("all").table("T", t -> t.excludeColumns("v")).build();

    assertThatThrownBy(() -> fill(member, narrow)).hasMessageContaining("columns [V] of table T");
  }

  @Test
  void memberMapsNamesAndGetsNothingThatOnlyUploads() {
    hub.execute("CREATE TABLE secret (id INT PRIMARY KEY)", "INSERT INTO secret VALUES (1)");
    write(
        Scope.builder("s")
            .tables("t")
            .table("secret", t -> t.direction(SyncDirection.UPLOAD))
            .build());
    Scope mapped =
        Scope.builder("s")
            .table("T", t -> t.localName("mine").localColumn("v", "w"))
            .tables("secret")
            .build();

    assertThat(fill(member, mapped).downloadedRows()).isEqualTo(500);

    assertThat(member.number("SELECT COUNT(w) FROM mine")).isEqualTo(500);
    assertThat(SyncSnapshot.in(folder).info().rows()).isEqualTo(500);
  }

  @Test
  void firstSyncAfterAFillBringsKeysOfItsOwn() {
    hub.execute("CREATE TABLE city (id INT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY, n INT)");
    write(ALL);
    fill(member, ALL);
    toHub(member).synchronize(ALL);

    List.of(hub, member).forEach(each -> each.execute("INSERT INTO city (n) VALUES (1)"));

    assertThat(toHub(member).synchronize(ALL).parkedRows()).isZero();
    assertThat(hub.count("city")).isEqualTo(2);
  }

  @Test
  void hubIsNotFilledFromItself() {
    write(ALL);

    assertThatThrownBy(() -> fill(hub, ALL)).hasMessageContaining("taken of this database");
  }
}
