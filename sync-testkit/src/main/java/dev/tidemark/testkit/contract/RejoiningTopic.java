package dev.tidemark.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidemark.api.RowDifference;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Replicas that sync again after their tracking was removed. */
abstract class RejoiningTopic extends Topic {
  @Test
  void equalSidesCostOneComparison() {
    startWithHistory();
    member.provider().deprovision(ALL);
    hub.provider().deprovision(ALL);

    SyncResult result = sync();

    assertThat(result.sentRows()).isZero();
    assertThat(result.oneSidedRows()).isEmpty();
    assertConverged("item");
  }

  @ParameterizedTest
  @EnumSource(Side.class)
  void sideThatIsAddedBackHasNoConflictAndWritesNothing(Side side) {
    startWithHistory();
    at(side).provider().deprovision(ALL);

    SyncResult result = sync();

    assertThat(result.conflictCount() + result.uploadedRows() + result.downloadedRows()).isZero();
    assertThat(result.sentRows()).as("the rows near those that have versions").isLessThan(100);
    assertConverged("item");
    member.execute("UPDATE item SET v = 'again' WHERE id IN (1, 2)");
    hub.execute("DELETE FROM item WHERE id IN (4, 5)");
    assertThat(sync().conflictCount()).isZero();
    assertConverged("item");
  }

  @Test
  void rowsThatOnlyOneSideHadAreListed() {
    startWithHistory();
    member.provider().deprovision(ALL);
    hub.provider().deprovision(ALL);
    hub.execute("DELETE FROM item WHERE id = 10");
    member.execute("DELETE FROM item WHERE id = 20");

    SyncResult result = sync();

    assertThat(result.oneSidedRows())
        .extracting(row -> row.key().get("id"), RowDifference::kind)
        .containsExactlyInAnyOrder(
            tuple(10L, RowDifference.Kind.ONLY_LOCAL), tuple(20L, RowDifference.Kind.ONLY_REMOTE));
    assertThat(result.toString()).contains("2 rows were on one side only");
    assertConverged("item");
  }

  @Test
  void firstLoadAndOrdinarySyncsListNoRows() {
    hub.execute(ITEM);
    insertItems(hub, 1, 3);
    assertThat(sync().oneSidedRows()).isEmpty();
    insertItems(hub, 4, 5);
    insertItems(member, 6, 7);

    assertThat(sync().oneSidedRows()).isEmpty();
  }

  private void startWithHistory() {
    hub.execute(ITEM);
    insertItems(hub, 1, 1000);
    sync();
    hub.execute("UPDATE item SET v = 'hub' WHERE id = 1", "DELETE FROM item WHERE id = 3");
    member.execute(
        "UPDATE item SET v = 'member' WHERE id = 2", "INSERT INTO item VALUES (1001, 'member')");
    sync();
    assertConverged("item");
  }
}
