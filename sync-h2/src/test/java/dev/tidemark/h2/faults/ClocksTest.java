package dev.tidemark.h2.faults;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Clocks that disagree, stand still or go back decide nothing but the age of a tombstone. */
class ClocksTest {
  private static final Scope SCOPE = Scope.allTables("notes");
  private static final Duration HOUR = Duration.ofHours(1);

  private final Replicas replicas = Replicas.inMemory(H2SyncProvider::of, 1);
  private final TestDatabase hub = replicas.hub();
  private final TestDatabase member = replicas.member(0);
  private final ManualClock hubClock = ManualClock.at(Instant.now());
  private final ManualClock memberClock = ManualClock.at(Instant.now());
  private final SyncProvider hubProvider = hubClock.drive(hub.provider());
  private final SyncProvider memberProvider = memberClock.drive(member.provider());

  ClocksTest() {
    hub.execute(
        "CREATE TABLE note (id INT PRIMARY KEY, v INT)", "INSERT INTO note VALUES (1, 0), (2, 0)");
  }

  @AfterEach
  void close() {
    replicas.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 1})
  void laterWriteWinsThoughItsClockIsBehind(int hoursEachRound) {
    sync();
    for (int round = 1; round <= 4; round++) {
      memberClock.advance(HOUR.multipliedBy(hoursEachRound));
      TestDatabase writer = round % 2 == 0 ? hub : member;
      writer.update("UPDATE note SET v = ?", round);
      dateWrites(writer, -round);

      assertThat(sync().conflictCount()).isZero();

      assertThat(hub.column("SELECT v FROM note")).containsOnly((long) round);
      assertThatReplicas(hub, member).haveEqualRows("note");
    }
  }

  @Test
  void clockThatGoesBackMakesNoTombstoneOlder() {
    sync();
    hubClock.advance(Duration.ofDays(-60));
    hub.execute("DELETE FROM note WHERE id = 1");
    sync();
    hubClock.advance(Duration.ofDays(60));

    assertThat(hubProvider.cleanUp(Duration.ofDays(45)).purgedTombstones()).isZero();
    hubClock.advance(Duration.ofDays(46));
    assertThat(hubProvider.cleanUp(Duration.ofDays(45)).purgedTombstones()).isOne();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void restoreLosesNothingThoughTheClockWentBackWithIt(boolean syncedBeforeTheBackup) {
    hubProvider.provision(SCOPE);
    if (syncedBeforeTheBackup) {
      sync();
    }
    try (TestDatabase backup = hub.copy()) {
      for (int id = 10; id < 15; id++) {
        hubClock.advance(HOUR);
        hub.update("INSERT INTO note VALUES (?, 0)", id);
        sync();
      }
      hub.restore(backup);
    }
    hubClock.advance(HOUR.multipliedBy(-4));
    hub.execute("INSERT INTO note VALUES (20, 0)", "UPDATE note SET v = 1 WHERE id = 1");
    hubProvider.cleanUp(Duration.ofDays(45)); // Gives them a tick that the member has read before.

    sync();

    assertThatReplicas(hub, member).haveConverged(SCOPE);
    assertThat(member.column("SELECT id FROM note ORDER BY id"))
        .containsExactly(1L, 2L, 10L, 11L, 12L, 13L, 14L, 20L);
    assertThat(member.number("SELECT v FROM note WHERE id = 1")).isOne();
  }

  private SyncResult sync() {
    return SyncOrchestrator.between(memberProvider, hubProvider).synchronize(SCOPE);
  }

  /** Triggers read the database's own clock, so its skew is put into what they have logged. */
  private static void dateWrites(TestDatabase database, int hours) {
    Object log =
        database.value(
            "SELECT table_name FROM information_schema.tables WHERE table_name LIKE 'LOG_NOTE%'");
    assertThat(
            database.update(
                "UPDATE tidemark." + log + " SET \"written_at\" = \"written_at\" + ?",
                hours * HOUR.toMillis()))
        .isPositive();
  }
}
