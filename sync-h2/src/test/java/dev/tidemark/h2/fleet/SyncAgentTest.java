package dev.tidemark.h2.fleet;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Retention;
import dev.tidemark.api.Scope;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncCancelledException;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.engine.agent.AgentPlan;
import dev.tidemark.engine.agent.AgentStatus.State;
import dev.tidemark.engine.agent.SyncAgent;
import dev.tidemark.engine.group.GroupResult;
import dev.tidemark.engine.group.SyncGroup;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.FaultyLink.Call;
import dev.tidemark.testkit.Pause;
import dev.tidemark.testkit.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SyncAgentTest extends Fleet {
  private static final Duration DAY = Duration.ofDays(1);
  private static final Duration MOMENT = Duration.ofMillis(10);

  private final TestDatabase member = database();
  private final FaultyLink link = FaultyLink.to(hub.provider());
  private final AgentPlan<SyncResult> plan =
      SyncAgent.of(SyncOrchestrator.between(member.provider(), link), ALL).withInterval(DAY);

  @AfterEach
  void leavesNoThread() {
    assertThat(threadsNamed("tidemark-agent")).isEmpty();
  }

  @Test
  void changeAtOneMemberWakesItsAgentAndThenTheOthers() {
    TestDatabase other = database();
    try (SyncAgent<SyncResult> one = plan.start();
        SyncAgent<SyncResult> two = SyncAgent.of(toHub(other), ALL).withInterval(DAY).start()) {
      eventually(() -> one.status().syncs() > 0 && two.status().syncs() > 0);
      for (int id = 1; id <= 6; id++) {
        insert(List.of(member, other, hub).get(id % 3), id, id, 0);
        int rows = id + 1;
        eventually(() -> member.count("t") == rows && other.count("t") == rows);
      }
      assertThat(one.status().failuresInARow()).isZero();
    }
  }

  @Test
  void changeThatCannotTravelDoesNotKeepItBusy() {
    hub.execute("CREATE TABLE u (id INT PRIMARY KEY)");
    Scope scope =
        Scope.builder("s").tables("u").table("t", t -> t.direction(SyncDirection.DOWNLOAD)).build();
    try (SyncAgent<SyncResult> agent =
        SyncAgent.of(toHub(member), scope).withPause(MOMENT).start()) {
      eventually(() -> agent.status().syncs() > 0);
      insert(member, 1, 1, 0);
      LockSupport.parkNanos(500_000_000);

      assertThat(agent.status().syncs()).isLessThanOrEqualTo(2);
    }
  }

  @Test
  void intervalAloneRepeatsTheSync() {
    try (SyncAgent<SyncResult> agent = plan.withWakeOnChange(false).withInterval(MOMENT).start()) {
      eventually(() -> agent.status().syncs() > 2);
      assertThat(threadsNamed("tidemark-agent")).hasSize(1);
    }
  }

  @Test
  void onDemandItSyncsOnlyWhenAskedAndReportsToTheCaller() {
    try (SyncAgent<SyncResult> agent = plan.onDemandOnly().start()) {
      link.failBefore(Call.STATE);
      assertThatThrownBy(agent.syncNow()::join).hasCauseInstanceOf(StoreException.class);
      assertThat(agent.status().nextSync()).isEmpty();

      SyncResult result = agent.syncNow().join();

      assertThat(result.downloadedRows()).isOne();
      assertThat(agent.status().syncs()).isOne();
      assertThat(agent.status().lastResult()).contains(result);
    }
  }

  @Test
  void failuresAreRetriedUntilTheyEnd() {
    List<RuntimeException> failures = new CopyOnWriteArrayList<>();
    link.failBefore(Call.STATE).failBefore(Call.PREPARE).failBefore(Call.READ);
    try (SyncAgent<SyncResult> agent =
        plan.withBackOff(MOMENT, MOMENT)
            .withFailureListener(failures::add)
            .withSyncListener(result -> {
              throw new IllegalStateException("A listener's fault is its own.");
            })
            .start()) {
      eventually(() -> agent.status().syncs() > 0);
      agent.syncNow().join();

      assertThat(failures).hasSize(3);
      assertThat(agent.status().lastFailure()).isEmpty();
    }
  }

  @Test
  void backOffDoublesAndARequestCutsItShort() {
    link.failBefore(Call.STATE);
    try (SyncAgent<SyncResult> agent = plan.withBackOff(DAY, DAY.multipliedBy(9)).start()) {
      eventually(() -> agent.status().state() == State.BACKING_OFF);
      assertThat(agent.status().nextSync().orElseThrow()).isBefore(Instant.now().plus(DAY));

      for (int i = 0; i < 2; i++) {
        link.failBefore(Call.STATE);
        assertThatThrownBy(agent.syncNow()::join).hasMessageContaining(FaultyLink.MESSAGE);
      }

      assertThat(agent.status().failuresInARow()).isEqualTo(3);
      assertThat(agent.status().nextSync().orElseThrow()).isAfter(Instant.now().plus(DAY));
    }
  }

  @Test
  void closeCancelsARunningSyncAndFailsItsRequests() {
    insert(hub, 1, 100, 0);
    SyncOrchestrator small = SyncOrchestrator.between(member.provider(), link).withBatchBytes(100);
    SyncAgent<SyncResult> agent = SyncAgent.of(small, ALL).onDemandOnly().start();
    try (Pause pause = link.pauseAfterBatches(2)) {
      CompletableFuture<SyncResult> running = agent.syncNow();
      pause.awaitReached();
      CompletableFuture<SyncResult> queued = agent.syncNow();
      assertThat(agent.status().state()).isEqualTo(State.SYNCING);

      agent.close();

      for (CompletableFuture<SyncResult> request : List.of(running, queued, agent.syncNow())) {
        assertThatThrownBy(request::join).hasCauseInstanceOf(SyncCancelledException.class);
      }
    }
    assertThat(agent.status().state()).isEqualTo(State.STOPPED);
    assertThat(agent.status().failuresInARow()).isZero();
    toHub(member).synchronize(ALL);
    assertThatReplicas(hub, member).haveEqualRows("t");
  }

  @Test
  void cleanupRunsOnItsTimerAtTheLocalSideAlone() {
    toHub(member).synchronize(ALL);
    try (SyncAgent<SyncResult> agent =
        plan.withCleanup(MOMENT, Retention.of(Duration.ZERO)).start()) {
      hub.execute("DELETE FROM t");
      agent.syncNow().join();
      eventually(() -> hasPurged(member));
    }
    assertThat(hub.provider().cleanUp(Duration.ZERO).purgedTombstones()).isOne();
  }

  @Test
  void cleanupCanBeOfTheHubInstead() {
    toHub(member).synchronize(ALL);
    hub.execute("DELETE FROM t");
    try (SyncAgent<SyncResult> agent =
        plan.withCleanup(MOMENT, Retention.of(Duration.ZERO))
            .withCleanupOf(hub.provider())
            .start()) {
      eventually(() -> agent.status().syncs() > 0 && hasPurged(hub));
    }
    assertThat(hasPurged(member)).isFalse();
  }

  private static boolean hasPurged(TestDatabase database) {
    return database.provider().replica().state(ALL, null).tables().values().stream()
        .anyMatch(table -> table.forgottenTick() > 0);
  }

  @Test
  void groupRunsInTheBackground() {
    SyncGroup group = SyncGroup.around(hub.provider()).withMember("m", member.provider());
    try (SyncAgent<GroupResult> agent = SyncAgent.of(group, ALL).withInterval(MOMENT).start()) {
      assertThat(agent.syncNow().join().isConverged()).isTrue();
      insert(member, 1, 1, 0);
      eventually(() -> hub.count("t") == 2);
    }
  }

  @Test
  void badSettingsFailWhereTheyAreMade() {
    assertThatThrownBy(() -> plan.withInterval(Duration.ZERO)).hasMessageContaining("positive");
    assertThatThrownBy(() -> plan.withBackOff(DAY, MOMENT)).hasMessageContaining("longer");
  }
}
