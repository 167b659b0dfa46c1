package dev.tidemark.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.Side;
import dev.tidemark.h2.H2SyncProvider;
import dev.tidemark.testkit.h2.H2Databases;
import dev.tidemark.testkit.simulator.Event;
import dev.tidemark.testkit.simulator.Simulator;
import dev.tidemark.testkit.simulator.Transport;
import dev.tidemark.testkit.simulator.slices.SliceSimulator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Random histories in which the members are separate callers, none of them trusted. */
class SimulatorOverHttpTest {
  private static final long SEED = Long.getLong("tidemark.seed", 0);
  private static final int MANY = Integer.getInteger("tidemark.histories", 1000);
  private static final List<H2Databases> H2 = List.of(new H2Databases(H2SyncProvider::of));
  private static final Transport HTTP =
      (hub, member) -> BehindHttp.of(hub, Side.REMOTE, Caller.named("m" + member));
  static final Simulator SIMULATOR =
      Simulator.on(H2).inAStarOver(HTTP).withCleanUps().withRestores();
  static final SliceSimulator SLICES = SliceSimulator.on(H2).over(HTTP).withRestores();

  @Test
  void historiesKeepThePromises() {
    assertThat(SIMULATOR.run(SEED, 10)).containsKeys(Event.CONFLICT, Event.RESTORE, Event.PURGE);
  }

  @Test
  @Tag("long")
  void manyHistoriesKeepThePromises() {

    Map<Event, Long> counts = SIMULATOR.run(SEED, MANY);
    System.out.println(counts);
    assertThat(counts).containsEntry(Event.HISTORY, (long) MANY);
  }

  @Test
  void eachMemberEndsWithItsSlice() {
    assertThat(SLICES.run(SEED, 6)).containsKey(ConflictKind.OUTSIDE_FILTER);
  }

  @Test
  @Tag("long")
  void eachMemberEndsWithItsSliceInManyHistories() {
    assertThat(SLICES.run(SEED, MANY)).containsKey(ConflictKind.OUTSIDE_FILTER);
  }

  @Test
  void rowUnderATickThatTheHubCannotVouchForComesToRest() {
    String history =
        """
        Setup topology=STAR
        Replica start=FILLED
        Replica
        Replica
        Replica
        Replica
        BackUp
        Write during=2
        Sync local=1
        Sync local=4
        Sync local=3
        Restore
        """;

    assertThat(SIMULATOR.replay(history)).containsKey(Event.RESTORE);
  }
}
