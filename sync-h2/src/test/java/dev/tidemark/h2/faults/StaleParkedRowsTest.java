package dev.tidemark.h2.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Filter;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.h2.H2SyncProvider;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.faults.ManualClock;
import dev.tidemark.testkit.faults.Replicas;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A filtered member's parked rows must not outlive their source when it catches up by its keys. */
class StaleParkedRowsTest {
  private static final Scope SCOPE =
      Scope.builder("tenant")
          .table("note", table -> table.where(Filter.column("tenant").equalToParameter("own")))
          .build();

  private final Replicas replicas = Replicas.inMemory(H2SyncProvider::of, 2);
  private final TestDatabase hub = replicas.hub();
  private final TestDatabase member = replicas.member(0);

  /** Parks an update of row 1 and the insert of row 2. */
  StaleParkedRowsTest() {
    hub.execute(
        "CREATE TABLE note (id INT PRIMARY KEY, tenant INT, v INT)",
        "INSERT INTO note VALUES (1, 1, 0), (3, 2, 0)");
    sync(member, 1);
    member.execute("ALTER TABLE note ADD CONSTRAINT small CHECK (v < 9)");
    hub.execute("UPDATE note SET v = 9 WHERE id = 1", "INSERT INTO note VALUES (2, 1, 9)");
    assertThat(sync(member, 1).parkedRows()).isEqualTo(2);
    member.execute("ALTER TABLE note DROP CONSTRAINT small");
  }

  @AfterEach
  void close() {
    replicas.close();
  }

  @Test
  void rowsWhoseDeletesWerePurgedDoNotComeBack() {
    hub.execute("DELETE FROM note WHERE tenant = 1");
    purge();

    assertThat(sync(member, 1).parkedRows()).isZero();

    assertThat(member.rows("SELECT * FROM note")).isEmpty();
  }

  @Test
  void rowsOfAnEarlierParameterDoNotStay() {
    assertThat(sync(member, 2).parkedRows()).isZero();

    assertThat(member.column("SELECT id FROM note")).containsExactly(3L);
  }

  @Test
  void rowsThatAreStillWantedArrive() {
    hub.execute("DELETE FROM note WHERE tenant = 2");
    purge();

    assertThat(sync(member, 1).parkedRows()).isZero();

    assertThat(member.column("SELECT v FROM note")).containsExactly(9L, 9L);
  }

  private void purge() {
    sync(replicas.member(1), 1);
    ManualClock later = ManualClock.at(Instant.now().plus(Duration.ofDays(46)));
    assertThat(later.drive(hub.provider()).cleanUp(Duration.ofDays(45)).purgedTombstones())
        .isPositive();
  }

  private SyncResult sync(TestDatabase with, int tenant) {
    return SyncOrchestrator.between(with.provider(), hub.provider())
        .synchronize(SCOPE.withParameter("own", tenant));
  }
}
