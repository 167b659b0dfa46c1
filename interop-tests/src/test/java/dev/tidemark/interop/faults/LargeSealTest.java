package dev.tidemark.interop.faults;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.Filter;
import dev.tidemark.api.Knowledge;
import dev.tidemark.api.Scope;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncException;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.faults.Fault;
import dev.tidemark.testkit.faults.JdbcCall;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A seal of many rows writes on a thread of its own, while the receiver is already at work. */
class LargeSealTest {
  private static final Scope ALL = Scope.allTables("all");
  private static final int ROWS = 4500;
  private static final String TOTAL = "SELECT SUM(v) FROM item";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "H2, ATOMIC, false",
    "H2, BATCHED, false",
    "H2, ATOMIC, true",
    "H2, BATCHED, true",
    "SQLITE, ATOMIC, false",
    "POSTGRES, ATOMIC, false"
  })
  void receiverKeepsNothingOfASealThatFailsToCommit(Kind kind, ApplyMode mode, boolean overHttp)
      throws InterruptedException {
    try (Rig rig = start(kind, ALL, ROWS)) {
      if (overHttp) {
        rig.serve(ALL);
        rig.sync(ALL);
      }
      Knowledge before = rig.provider(Side.LOCAL).knowledge(ALL);
      rig.hub.execute("UPDATE item SET v = 1");
      rig.source(Side.REMOTE).failAt(1, JdbcCall::isCommit, Fault.DISCONNECT);

      assertThatThrownBy(() -> download(rig).withApplyMode(mode).synchronize(ALL))
          .isInstanceOf(SyncException.class);

      assertThat(rig.member.number(TOTAL)).isZero();
      assertThat(rig.provider(Side.LOCAL).knowledge(ALL)).isEqualTo(before);
      rig.heal();
      rig.assertNothingIsLeft();
      assertThat(download(rig).withApplyMode(mode).synchronize(ALL).downloadedRows())
          .isEqualTo(ROWS);
      assertThat(rig.member.number(TOTAL)).isEqualTo(ROWS);
    }
  }

  @Test
  void sourceIsFreeWhileTheReceiverTakesItsTime() {
    try (Rig rig = start(Kind.H2, ALL, ROWS)) {
      rig.hub.execute("UPDATE item SET v = 1");
      rig.link(Side.REMOTE)
          .afterBatches(1, () -> rig.provider(Side.REMOTE).cleanUp(Duration.ofDays(45)));

      assertThat(download(rig).synchronize(ALL).downloadedRows()).isEqualTo(ROWS);
    }
  }

  @Test
  void sealThatIsTooLargeToKeepIsReadBack() {
    Scope even =
        Scope.builder("even").table("item", t -> t.where(Filter.column("v").lessThan(2))).build();
    try (Rig rig = start(Kind.H2, even, 32_000)) {
      rig.hub.execute("UPDATE item SET v = 1 + MOD(id, 2)");

      download(rig).synchronize(even);

      assertThat(rig.member.count("item")).isEqualTo(16_000);
      assertThat(rig.member.number(TOTAL)).isEqualTo(16_000);
    }
  }

  @Test
  void someStepsMayFail() throws InterruptedException {
    sweep(Kind.H2, Injection.ERROR_AT_A_STEP, 17);
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource
  void anyStepMayFail(Kind kind) throws InterruptedException {
    for (Injection injection :
        List.of(
            Injection.ERROR_AT_A_STEP,
            Injection.OUT_OF_MEMORY_AT_A_STEP,
            Injection.LOST_ANSWER_OF_A_COMMIT)) {
      sweep(
          kind,
          injection,
          kind == Kind.POSTGRES || injection == Injection.LOST_ANSWER_OF_A_COMMIT ? 1 : 5);
    }
  }

  private void sweep(Kind kind, Injection injection, int stride) throws InterruptedException {
    try (Rig rig = start(kind, ALL, ROWS)) {
      int trials = 0;
      for (boolean hit = true; hit; trials++) {
        rig.hub.execute("UPDATE item SET v = v + 1");
        var point = injection.arm(rig, Side.REMOTE, 1 + trials * stride);
        Throwable failure = catchThrowable(() -> download(rig).synchronize(ALL));
        hit = point.get().isPresent();
        if (failure != null) {
          assertThat(hit).as("%s", failure).isTrue();
          assertThat(failure).isInstanceOfAny(SyncException.class, OutOfMemoryError.class);
        }
        rig.heal();
        rig.assertNothingIsLeft();
        assertThat(rig.member.number(TOTAL) % ROWS).as("rows of half a pass").isZero();
        assertThat(download(rig).synchronize(ALL).conflictCount()).isZero();
        assertThatReplicas(rig.hub, rig.member).haveEqualRows("item");
      }
      assertThat(trials).isGreaterThan(1);
    }
  }

  private Rig start(Kind hub, Scope scope, int rows) {
    Rig rig = new Rig(hub, Kind.H2, folder);
    rig.hub.execute("CREATE TABLE item (id {int} PRIMARY KEY, v {int})");
    rig.hub.fill("INSERT INTO item VALUES (?, 0)", 1, rows, List::of);
    rig.orchestrator().withBatchBytes(1 << 20).synchronize(scope);
    return rig;
  }

  private static SyncOrchestrator download(Rig rig) {
    return rig.orchestrator().withBatchBytes(128 << 10).withDirection(SyncDirection.DOWNLOAD);
  }
}
