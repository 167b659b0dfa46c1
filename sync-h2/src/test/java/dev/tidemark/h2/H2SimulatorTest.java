package dev.tidemark.h2;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.h2.H2Databases;
import dev.tidemark.testkit.simulator.Event;
import dev.tidemark.testkit.simulator.Simulator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class H2SimulatorTest {
  private static final long SEED = Long.getLong("tidemark.seed", 0);
  private static final Simulator SIMULATOR =
      Simulator.on(List.of(new H2Databases(H2SyncProvider::of)));

  @Test
  void historiesKeepThePromises() {
    assertThat(SIMULATOR.run(SEED, 30))
        .containsKeys(
            Event.WRITE_DURING_SYNC,
            Event.TRANSACTION_OPEN_ACROSS_PASS,
            Event.COMMIT_DURING_SEAL,
            Event.BROKEN_PASS,
            Event.CONFLICT,
            Event.PARENT_DELETED,
            Event.MERGE,
            Event.PASS_WITH_PARKED_ROWS);
  }

  @Test
  void historiesWithCleanUpsKeepThePromises() {
    assertThat(SIMULATOR.withCleanUps().run(SEED, 8)).containsKeys(Event.PURGE, Event.RECOVERY);
  }

  @Test
  void historiesWithRestoresKeepThePromises() {
    assertThat(SIMULATOR.withCleanUps().withRestores().run(SEED, 20))
        .containsKeys(Event.RESTORE, Event.CLONE, Event.UNANNOUNCED);
  }

  @Test
  @Tag("long")
  void tenThousandHistoriesWithRestoresKeepThePromises() {
    runLong(SIMULATOR.withCleanUps().withRestores());
  }

  @Test
  @Tag("long")
  void tenThousandHistoriesKeepThePromises() {
    runLong(SIMULATOR);
  }

  @Test
  @Tag("long")
  void tenThousandHistoriesWithCleanUpsKeepThePromises() {
    runLong(SIMULATOR.withCleanUps());
  }

  private static void runLong(Simulator simulator) {
    int histories = Integer.getInteger("tidemark.histories", 10_000);
    Map<Event, Long> counts = simulator.run(SEED, histories);
    System.out.println(counts);
    assertThat(counts).containsEntry(Event.HISTORY, (long) histories);
  }

  @Test
  void parkedRowDoesNotOutliveItsForgottenDelete() {
    String history =
        """
        Setup topology=STAR schema=UNIQUE
        Replica start=PROVISIONED
        Replica start=PROVISIONED
        Replica start=PROVISIONED
        Write table=parent
        Write at=1 table=parent key=1
        Sync local=1 direction=DOWNLOAD
        Sync local=2
        Write at=2 action=DELETE table=parent
        Sync local=2
        CleanUp
        """;

    assertThat(SIMULATOR.replay(history)).containsKeys(Event.PASS_WITH_PARKED_ROWS, Event.RECOVERY);
  }

  @Test
  void insertThatIsPendingWhileBaselinesAreComparedStillConflicts() {
    String history =
        """
        Setup
        Replica start=FILLED
        Replica
        Replica start=FILLED
        Sync local=1 tinyBatches=true fault=CUT after=1
        Sync local=2 direction=UPLOAD
        Write at=1 key=1
        """;

    assertThat(SIMULATOR.replay(history)).containsKey(Event.CONFLICT);
  }

  @Test
  void deleteWaitsForAChildWhoseMoveIsParkedFromAnotherSource() {
    String history =
        """
        Setup schema=EVERYTHING
        Replica
        Replica
        Replica
        Replica start=FILLED
        Write at=2 table=parent key=2 other=1
        Sync local=3 scope=2
        Write at=3 action=DELETE table=parent key=2
        Sync local=1 remote=2
        Write table=child other=1
        Sync local=2 remote=3 policy=FRESH_MERGE
        Write action=DELETE table=parent
        """;

    assertThat(SIMULATOR.replay(history)).containsKey(Event.PASS_WITH_PARKED_ROWS);
  }

  @Test
  void deleteWaitsForAChildWhoseMoveIsParkedAtTheReplicaThatRelaysIt() {
    String history =
        """
        Setup topology=RING schema=EVERYTHING
        Replica
        Replica
        Replica
        Replica start=FILLED
        Write at=2 table=parent key=2 other=1
        Sync local=3
        Write table=child other=1
        Write action=DELETE table=parent
        """;

    assertThat(SIMULATOR.replay(history)).containsKey(Event.PASS_WITH_PARKED_ROWS);
  }

  @Test
  void rowThatWasSetAsideAndSentOnKeepsItsVersionWhenItProvesEqual() {
    String history =
        """
        Setup schema=UNIQUE
        Replica
        Replica start=FILLED
        Replica
        Replica start=FILLED
        Replica
        Write table=parent
        Sync local=2 remote=3
        Sync local=4
        Sync remote=1
        Sync local=1 remote=2
        Write at=2 action=SWAP table=parent other=1
        Write table=parent
        Sync local=1 remote=2
        """;

    assertThat(SIMULATOR.replay(history)).containsKey(Event.CONFLICT);
  }

  @Test
  void copiesThatWriteOneRowUnderOneTickLoseNeitherWrite() {
    String history =
        """
        Setup topology=STAR schema=UNIQUE
        Replica
        Replica
        Replica
        Sync local=2
        Restore at=1 from=3
        Write at=1 table=parent key=4
        Write at=2 table=parent key=4
        CleanUp at=2
        """;

    // Often enough for both writes to fall into one millisecond.
    for (int i = 0; i < 10; i++) {
      assertThat(SIMULATOR.replay(history)).containsKey(Event.CONFLICT);
    }
  }

  @Test
  void olderTombstoneDoesNotHideAForgottenDelete() {
    String history =
        """
        Setup schema=UNIQUE
        Replica
        Replica start=FILLED
        Replica
        Replica
        Sync remote=1
        Write at=1 action=DELETE table=parent
        Sync local=3 remote=1
        Write table=parent
        Sync local=1
        Restore at=2 from=2
        Write at=1 action=DELETE table=parent
        Restore from=4
        Sync local=3 remote=1
        CleanUp at=1
        """;

    assertThat(SIMULATOR.replay(history)).containsKey(Event.RECOVERY);
  }
}
