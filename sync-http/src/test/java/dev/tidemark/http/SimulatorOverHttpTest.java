package dev.tidemark.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Side;
import dev.tidemark.h2.H2SyncProvider;
import dev.tidemark.testkit.h2.H2Databases;
import dev.tidemark.testkit.simulator.Event;
import dev.tidemark.testkit.simulator.Simulator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Random histories of a star whose members are separate callers, none of them trusted. */
class SimulatorOverHttpTest {
  private static final long SEED = Long.getLong("tidemark.seed", 0);
  static final Simulator SIMULATOR =
      Simulator.on(List.of(new H2Databases(H2SyncProvider::of)))
          .inAStarOver((hub, member) -> BehindHttp.of(hub, Side.REMOTE, Caller.named("m" + member)))
          .withCleanUps()
          .withRestores();

  @Test
  void historiesKeepThePromises() {
    assertThat(SIMULATOR.run(SEED, 10)).containsKeys(Event.CONFLICT, Event.RESTORE, Event.PURGE);
  }

  @Test
  @Tag("long")
  void manyHistoriesKeepThePromises() {
    int histories = Integer.getInteger("tidemark.histories", 2_000);
    Map<Event, Long> counts = SIMULATOR.run(SEED, histories);
    System.out.println(counts);
    assertThat(counts).containsEntry(Event.HISTORY, (long) histories);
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
