package dev.tidemark.h2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.tidemark.api.ConflictKind;
import dev.tidemark.testkit.h2.H2Databases;
import dev.tidemark.testkit.simulator.slices.SliceSimulator;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class H2SliceSimulatorTest {
  private static final long SEED = Long.getLong("tidemark.seed", 0);
  private static final SliceSimulator SIMULATOR =
      SliceSimulator.on(List.of(new H2Databases(H2SyncProvider::of)));

  @Test
  void eachMemberEndsWithItsSlice() {
    run(12);
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource({
    "48, a refused parent is not restored for ever",
    "90, a child meets the delete of its parent when keys are compared",
    "94, an insert does not replace an evicted row",
    "115, a row that loses to a delete outside the slice is evicted",
    "250, a refused insert over the member's own delete is evicted",
    "646, an access row to a deleted row is not parked for good",
    "733, a delete that meets an eviction is reported",
    "798, a child under an evicted parent is turned away",
    "928, a child under an evicted parent is evicted below",
    "1097, a cleanup keeps a delete for a parent that has read nothing yet",
    "2016, a parked row that has left the slice is removed",
    "2190, an insert does not silently replace an evicted row that its member wrote",
    "2550, an insert from below does not win over a row that is only evicted here",
    "2776, a parked row that was deleted meanwhile is removed",
    "2896, an insert does not silently replace a row that left with its parent",
    "2983, an insert does not silently replace an evicted row that its member relayed"
  })
  void rareHistoriesKeepThePromises(long seed, String name) {
    assertThatNoException().as(name).isThrownBy(() -> SIMULATOR.run(seed, 1));
  }

  @Test
  @Tag("long")
  void eachMemberEndsWithItsSliceInThreeThousandHistories() {
    run(Integer.getInteger("tidemark.histories", 3000));
  }

  private static void run(int histories) {
    assertThat(SIMULATOR.run(SEED, histories))
        .containsKeys(
            ConflictKind.OUTSIDE_FILTER, ConflictKind.UPDATE_UPDATE, ConflictKind.UPDATE_DELETE);
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource({
    "81, a restored member lets go of a row whose eviction its parent has purged",
    "278, a restored member does not bring back a row whose delete its parent has purged"
  })
  void rareRestoresKeepThePromises(long seed, String name) {
    assertThatNoException().as(name).isThrownBy(() -> SIMULATOR.withRestores().run(seed, 1));
  }

  @Test
  @Tag("long")
  void restoredMemberEndsWithItsSlice() {
    assertThat(SIMULATOR.withRestores().run(SEED, Integer.getInteger("tidemark.histories", 1000)))
        .containsKey(ConflictKind.OUTSIDE_FILTER);
  }
}
