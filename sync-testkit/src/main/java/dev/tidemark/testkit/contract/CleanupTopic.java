package dev.tidemark.testkit.contract;

import static dev.tidemark.testkit.TestDatabase.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidemark.api.CleanupResult;
import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.Filter;
import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.LoggedConflict;
import dev.tidemark.api.Member;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Retention;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.TestDatabase;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Forgetting deletes, and the members that are away meanwhile. */
abstract class CleanupTopic extends SliceTopic {
  private static final Retention ONLY_UNREAD = Retention.of(Duration.ZERO).keepingUnread();

  @Test
  void keepsTombstonesForTheRetention() {
    start(ITEM, "INSERT INTO item VALUES (1, 'a'), (2, 'b')");
    hub.execute("DELETE FROM item");
    sync();

    assertThat(hub.provider().cleanUp(Retention.DEFAULT).purgedTombstones()).isZero();
    assertThat(hub.provider().status().table("item").tombstones()).isEqualTo(2);
    assertThat(hub.provider().cleanUp(Duration.ZERO)).isEqualTo(new CleanupResult(2, List.of()));
    assertThat(hub.provider().status().table("item").tombstones()).isZero();
    assertConverged("item");
  }

  @Test
  void keepsADeleteThatNoPeerHasRead() {
    start(ITEM, "INSERT INTO item VALUES (1, 'a')");
    member.execute("DELETE FROM item");

    assertThat(member.provider().cleanUp(Duration.ZERO).purgedTombstones()).isZero();

    assertThat(sync().uploadedRows()).isOne();
    assertConverged("item");
  }

  @Test
  void activeMemberOfAQuietTableIsNeverOutdated() {
    TestDatabase busy = newMember();
    hub.execute(ITEM, PARENT, "INSERT INTO item VALUES (1, 'quiet')");
    Scope quiet = scopeOf("item");
    sync(quiet);
    for (int round = 0; round < 3; round++) {
      hub.execute("INSERT INTO parent VALUES (" + round + ", 'busy')");
      sync(busy, scopeOf("parent"));
      hub.execute("DELETE FROM parent");
      sync(busy, scopeOf("parent"));

      assertThat(hub.provider().cleanUp(Duration.ZERO)).isEqualTo(new CleanupResult(1, List.of()));

      FaultyLink link = linkToHub();
      assertIdle(over(link), quiet);
      assertThat(link.calls()).doesNotContain(FaultyLink.Call.DIGEST, FaultyLink.Call.READ);
    }
  }

  @Test
  void memberIsNotOutdatedByItsOwnDeletes() {
    start(ITEM, "INSERT INTO item VALUES (1, 'a')");
    member.execute("DELETE FROM item");
    sync();

    assertThat(hub.provider().cleanUp(ONLY_UNREAD)).isEqualTo(new CleanupResult(1, List.of()));
    assertConverged("item");
  }

  @Test
  void absentMemberIsReportedKeepsItsEditAndRevivesNoRow() {
    leaveMemberBehindADelete();
    member.execute(
        "UPDATE item SET v = 'edited' WHERE id = 2", "INSERT INTO item VALUES (4, 'new')");

    assertThat(hub.provider().cleanUp(Duration.ZERO))
        .isEqualTo(new CleanupResult(1, List.of(idOf(member))));

    assertThat(syncStar()).isZero();
    assertThat(hub.rows(ITEMS)).containsExactly(row(2, "edited"), row(3, "item 3"), row(4, "new"));
    assertThat(hub.provider().conflictLog().list())
        .extracting(LoggedConflict::kind, entry -> entry.loser().orElseThrow().get("v"))
        .containsExactly(tuple(ConflictKind.FORGOTTEN_DELETE, "item 1"));
    assertThat(hub.provider().members()).noneMatch(Member::outdated);
    assertConverged("item");
  }

  @Test
  void editOfARowWhoseDeleteIsForgottenIsAConflict() {
    leaveMemberBehindADelete();
    member.execute("UPDATE item SET v = 'edited' WHERE id = 1");
    hub.provider().cleanUp(Duration.ZERO);

    assertThat(syncStar()).isOne();

    assertThat(hub.provider().conflictLog().list())
        .extracting(LoggedConflict::kind, entry -> entry.loser().orElseThrow().get("v"))
        .containsExactly(tuple(ConflictKind.UPDATE_DELETE, "edited"));
    assertConverged("item");
  }

  @Test
  void recoverySendsOnlyTheDifference() {
    TestDatabase present = newMember();
    hub.execute(ITEM);
    insertItems(hub, 1, 1000);
    syncStar();
    hub.execute("DELETE FROM item WHERE id = 500");
    sync(present);
    hub.provider().cleanUp(Duration.ZERO);
    Tap tap = new Tap();

    over(linkToHub().tap(tap)).synchronize(ALL);

    assertThat(tap.values()).filteredOn(String.class::isInstance).containsExactly("item 500");
    assertThat(tap.values()).as("keys near the difference").hasSizeLessThan(30);
    assertThat(member.count("item")).isEqualTo(999);
    syncStar();
    assertConverged("item");
  }

  @Test
  void recoveryThatIsCutOffIsTakenUpAgain() {
    leaveMemberBehindADelete();
    hub.provider().cleanUp(Duration.ZERO);
    assertCut(over(linkToHub().failAfter(FaultyLink.Call.APPLY)));

    syncStar();

    assertThat(member.count("item")).isEqualTo(2);
    assertConverged("item");
  }

  @Test
  void canKeepWhatAMemberHasNotReadUntilItIsRetired() {
    leaveMemberBehindADelete();
    assertThat(hub.provider().cleanUp(ONLY_UNREAD)).isEqualTo(new CleanupResult(0, List.of()));

    hub.provider().retire(idOf(member));

    assertThat(hub.provider().members())
        .filteredOn(Member::retired)
        .extracting(Member::id)
        .containsExactly(idOf(member));
    assertThat(hub.provider().cleanUp(ONLY_UNREAD)).isEqualTo(new CleanupResult(1, List.of()));
  }

  @Test
  void retiredMemberComesBackWithoutRevivingARow() {
    leaveMemberBehindADelete();
    hub.provider().retire(idOf(member));
    hub.provider().cleanUp(ONLY_UNREAD);

    assertThat(syncStar()).isZero();

    assertThat(hub.count("item")).isEqualTo(2);
    assertThat(hub.provider().members()).hasSize(2).noneMatch(Member::retired);
    assertConverged("item");
  }

  @Test
  void unknownMemberCannotBeRetired() {
    start(ITEM);
    ReplicaId stranger = new ReplicaId(1);

    assertThatThrownBy(() -> hub.provider().retire(stranger))
        .isInstanceOf(InvalidSettingException.class)
        .hasMessageContaining(stranger.toString());
    assertThat(hub.provider().members()).hasSize(1);
  }

  @Test
  void memberWithFewerColumnsForgetsDeletesToo() {
    Scope narrow = Scope.builder("narrow").table("item", t -> t.excludeColumns("v")).build();
    hub.execute(ITEM);
    insertItems(hub, 1, 3);
    sync(narrow);
    hub.execute("DELETE FROM item WHERE id = 1");
    member.execute("DELETE FROM item WHERE id = 2");
    sync(narrow);

    assertThat(member.provider().cleanUp(Duration.ZERO).purgedTombstones()).isEqualTo(2);

    assertIdle(pair(), narrow);
    assertThat(ids(member, "item")).containsExactly(3);
  }

  @Test
  void absentMemberWithAFilterRecoversToo() {
    startAsSeven();
    TestDatabase present = newMember();
    sync(present, BOTH_REPS);
    hub.execute("DELETE FROM remark WHERE id = 31", "UPDATE customer SET rep = 8 WHERE id = 2");
    sync(present, BOTH_REPS);
    member.execute("UPDATE customer SET v = 'edited' WHERE id = 1");
    assertThat(hub.provider().cleanUp(Duration.ZERO).outdatedMembers())
        .containsExactly(idOf(member));

    assertThat(sync(SEVEN).conflictCount()).isZero();

    assertHolds(member, SEVEN, 1, 11, 21);
    assertThat(hub.value("SELECT v FROM customer WHERE id = 1")).isEqualTo("edited");
  }

  /** Another member reads the delete of row 1, and this one does not. */
  private void leaveMemberBehindADelete() {
    TestDatabase present = newMember();
    hub.execute(ITEM);
    insertItems(hub, 1, 3);
    syncStar();
    hub.execute("DELETE FROM item WHERE id = 1");
    sync(present);
  }

  @ParameterizedTest(name = "with a filter: {0}")
  @ValueSource(booleans = {true, false})
  void retiredMemberOfARelayLetsGoOfRowsWhoseRemovalWasPurged(boolean filtered) {
    Scope narrow =
        Scope.builder("narrow")
            .table(
                "item",
                t -> filtered ? t.where(Filter.column("id").lessThan(9)) : t.excludeColumns("note"))
            .build();
    TestDatabase leaf = newMember();
    hub.execute(
        "CREATE TABLE item (id {int} PRIMARY KEY, v {text(9)}, note {text(9)})",
        "INSERT INTO item VALUES (1, 'gone', NULL), (2, 'kept', NULL)");
    sync(narrow);
    SyncOrchestrator below = between(leaf, member);
    below.synchronize(ALL);
    member.provider().retire(idOf(leaf));
    hub.execute("DELETE FROM item WHERE id = 1");
    sync(narrow);
    assertThat(member.provider().cleanUp(Duration.ZERO).purgedTombstones()).isOne();
    leaf.execute("INSERT INTO item (id, v) VALUES (3, 'unsent')");

    below.withDirection(SyncDirection.DOWNLOAD).synchronize(ALL);
    assertThat(ids(leaf, "item")).containsExactly(2, 3);

    below.synchronize(ALL);
    sync(narrow);
    assertThat(ids(hub, "item")).isEqualTo(ids(member, "item")).containsExactly(2, 3);
  }
}
