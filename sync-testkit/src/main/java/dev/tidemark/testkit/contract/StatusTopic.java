package dev.tidemark.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidemark.api.Member;
import dev.tidemark.api.ReplicaStatus;
import dev.tidemark.api.SyncPreview;
import dev.tidemark.api.TableStatus;
import dev.tidemark.api.TrackingEstimate;
import dev.tidemark.testkit.Capability;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.TestDatabase;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What a provider and an orchestrator tell of where things stand. */
abstract class StatusTopic extends Topic {
  @Test
  void isEmptyBeforeProvisioning() {
    hub.execute(ITEM);

    assertThat(hub.provider().status())
        .isEqualTo(new ReplicaStatus(Optional.empty(), List.of(), List.of()));
  }

  @Test
  void countsPendingChangesTombstonesAndParkedRows() {
    member.execute("CREATE TABLE item (id {int} PRIMARY KEY, v {text(200)} CHECK (v <> 'bad'))");
    start(ITEM, "INSERT INTO item VALUES (1, 'bad'), (2, 'b'), (3, 'c')");
    member.execute(
        "UPDATE item SET v = 'once' WHERE id = 2",
        "UPDATE item SET v = 'twice' WHERE id = 2",
        "DELETE FROM item WHERE id = 3");
    assertThat(member.provider().status().table("item").pendingChanges()).isEqualTo(2);

    assertCut(over(linkToHub().failBefore(FaultyLink.Call.APPLY)));
    assertThat(member.provider().status().table("item").pendingChanges()).isEqualTo(2);

    sync();
    assertThat(member.provider().status().table("ITEM"))
        .extracting(TableStatus::pendingChanges, TableStatus::tombstones, TableStatus::parkedRows)
        .containsExactly(0L, 1L, 1L);
  }

  @Test
  void tellsHowFarEachMemberIsBehind() {
    TestDatabase away = newMember();
    Instant before = Instant.now().minusSeconds(1);
    start(ITEM);
    insertItems(member, 1, 3);
    sync();
    insertItems(hub, 4, 5);

    assertThat(hub.provider().members())
        .allMatch(each -> each.lastSync().isAfter(before))
        .extracting(Member::id, Member::unreadChanges)
        .containsExactlyInAnyOrder(tuple(idOf(member), 2L), tuple(idOf(away), 5L));
  }

  @Test
  void lostAcknowledgementIsRepeatedByAnIdleSync() {
    start(ITEM);
    insertItems(hub, 1, 2);
    assertCut(over(linkToHub().failBefore(FaultyLink.Call.ACKNOWLEDGE)));
    assertThat(hub.provider().status().table("item").pendingChanges()).isEqualTo(2);

    assertConverged("item");
    assertConverged("item");

    assertThat(hub.provider().status().table("item").pendingChanges()).isZero();
  }

  @Test
  void estimateIsNearWhatTrackingComesToTake() {
    hub.execute(ITEM);
    insertItems(hub, 1, 100);
    List<String> objects = hub.structure().objects();

    TrackingEstimate estimate = hub.provider().estimateTracking(ALL).getFirst();

    assertThat(estimate.rows()).isEqualTo(100);
    assertThat(hub.structure().objects()).isEqualTo(objects);

    sync();
    insertItems(member, 101, 5100);
    sync();
    long expected = 5000 * estimate.bytesPerChangedRow();
    long taken = hub.provider().status().table("item").trackingBytes();
    hub.factory().assume(Capability.STORAGE_SIZES);
    assertThat(taken).isBetween(expected / 3, expected * 3);
  }

  @Test
  void previewOfAFirstSyncCreatesNothing() {
    hub.execute(ITEM);
    hub.provider().provision(ALL);

    assertThat(pair().preview(ALL).preparations())
        .anyMatch(step -> step.matches("(?i)Table item is to be created.*local.*"));

    assertThat(member.structure().hasTable("item")).isFalse();
    assertThat(member.provider().status().id()).isEmpty();
  }

  @Test
  void previewCountsWaitingChangesAndMovesNone() {
    start(ITEM);
    insertItems(member, 1, 2);
    insertItems(hub, 3, 5);

    SyncPreview preview = pair().preview(ALL);

    assertThat(preview.preparations()).isEmpty();
    assertThat(preview.tables())
        .extracting(SyncPreview.Table::uploads, SyncPreview.Table::downloads)
        .containsExactly(tuple(2L, 3L));
    assertThat(sync().sentRows()).isEqualTo(5);
  }
}
