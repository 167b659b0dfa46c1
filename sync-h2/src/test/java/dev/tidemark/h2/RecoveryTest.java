package dev.tidemark.h2;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.LoggedConflict;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.DatabaseFactory;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.Transaction;
import dev.tidemark.testkit.h2.H2Databases;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Restores, copies, long absence and lost triggers. */
class RecoveryTest {
  private static final Scope ALL = Scope.allTables("all");

  private final DatabaseFactory h2 = new H2Databases(H2SyncProvider::of);
  private final TestDatabase hub = h2.create();
  private final TestDatabase one = h2.create();
  private final TestDatabase two = h2.create();
  @TempDir Path folder;

  @BeforeEach
  void start() {
    hub.execute("CREATE TABLE t (id INT PRIMARY KEY, v INT)", "INSERT INTO t VALUES (0, 0)");
    sync(one);
    sync(two);
  }

  @AfterEach
  void close() {
    List.of(hub, one, two).forEach(TestDatabase::close);
  }

  @Test
  void restoredHubGetsBackWhatItLostAndKeepsWhatItGained() {
    backUp(hub);
    insert(hub, 1, 10);
    sync(one);
    restore(hub);
    insert(hub, 11, 25);

    sync(one);

    assertThat(hub.count("t")).isEqualTo(26);
    assertConverged();
  }

  @Test
  void ticksThatARestoredHubIssuedTwiceHideNoRow() {
    backUp(hub);
    insert(hub, 1, 10);
    sync(one);
    restore(hub);
    // This member has read nothing past the backup, so it notices nothing.
    for (int id = 11; id <= 25; id++) {
      insert(hub, id, id);
      sync(two);
    }

    sync(one);
    sync(two);

    assertThat(two.count("t")).isEqualTo(26);
    assertConverged();
  }

  @Test
  void reissuedTickThatAMemberRepeatsToTheHubHidesNoRow() {
    backUp(hub);
    insert(hub, 1, 1);
    sync(one);
    restore(hub);
    insert(hub, 2, 2);
    sync(two);
    insert(two, 3, 3);
    sync(two);

    sync(one);

    assertThat(hub.count("t")).isEqualTo(4);
    sync(two);
    assertConverged();
  }

  @Test
  void restoredMemberGetsBackWhatItHadUploaded() {
    backUp(one);
    insert(one, 1, 3);
    sync(one);
    restore(one);
    insert(one, 4, 5);

    sync(one);

    assertThat(one.count("t")).isEqualTo(6);
    assertConverged();
  }

  @Test
  void copyOfAMemberBecomesAMemberOfItsOwn() {
    backUp(one);
    restore(two);
    insert(one, 1, 2);
    insert(two, 3, 4);

    sync(one);
    sync(two);
    sync(one);

    assertThat(hub.count("t")).isEqualTo(5);
    assertConverged();
  }

  @Test
  void copyThatIsToldSoTakesANewIdentityAtOnce() {
    backUp(one);
    restore(two);
    Optional<ReplicaId> original = one.provider().replica().identity();

    two.provider().afterRestore();

    assertThat(two.provider().knowledge(ALL).size())
        .isGreaterThan(one.provider().knowledge(ALL).size());
    assertThat(two.provider().replica().identity()).isPresent().isNotEqualTo(original);
  }

  @Test
  void childThatSlippedPastItsParentsDeleteIsRemovedAndLogged() {
    hub.execute("CREATE TABLE child (id INT PRIMARY KEY, t_id INT REFERENCES t (id))");
    sync(one);
    hub.execute("DELETE FROM t");
    try (Transaction open = one.begin()) {
      open.execute("INSERT INTO child VALUES (1, 0)");
      sync(one);
      open.commit();
    }
    assertThat(one.count("child") - one.count("t")).as("orphans that H2 let through").isOne();

    assertThat(sync(one).parkedRows()).isZero();

    assertThat(one.count("child")).isZero();
    assertThat(one.provider().conflictLog().list())
        .extracting(LoggedConflict::table)
        .contains("CHILD");
    assertThatReplicas(hub, one).haveEqualRows("t", "child");
  }

  private void assertConverged() {
    sync(one);
    sync(two);
    assertThatReplicas(hub, one, two).haveEqualRows("t");
    assertThat(sync(one).sentRows() + sync(two).sentRows()).isZero();
  }

  private SyncResult sync(TestDatabase member) {
    return SyncOrchestrator.between(member.provider(), hub.provider()).synchronize(ALL);
  }

  private static void insert(TestDatabase database, int first, int last) {
    database.fill("INSERT INTO t VALUES (?, ?)", first, last, id -> List.of(id, id));
  }

  private void backUp(TestDatabase database) {
    database.execute("SCRIPT NOPASSWORDS TO '" + folder.resolve("backup.sql") + "'");
  }

  private void restore(TestDatabase database) {
    database.execute("DROP ALL OBJECTS", "RUNSCRIPT FROM '" + folder.resolve("backup.sql") + "'");
    database.reopen();
  }
}
