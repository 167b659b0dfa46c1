package dev.tidemark.testkit.contract;

import static dev.tidemark.api.Filter.column;
import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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

/** Rows that enter and leave a member's slice, and the rows that follow them. */
abstract class MovingRowsTopic extends SliceTopic {
  private static final Object[] OF_CUSTOMER_3 = {3L, 13L, 23L, 33L, 8L, "c3", "o3", "e3", "r3"};

  @Test
  void memberGetsItsRowsToAnyDepthAndNothingElse() {
    createCustomers();
    hub.execute("INSERT INTO orders VALUES (14, NULL, 'nobody')");

    assertThat(tapped(SEVEN)).contains("r1").doesNotContain(OF_CUSTOMER_3).doesNotContain(14L);
    assertHolds(member, SEVEN, 1, 2, 11, 12, 21, 22, 31, 32);

    hub.execute(
        "UPDATE remark SET v = 'new' WHERE id = 31",
        "UPDATE remark SET v = 'secret' WHERE id = 33");
    assertThat(tapped(SEVEN)).containsExactly(31L, 21L, "new");
  }

  @Test
  void reassignedRowTakesItsChildrenFromOneMemberToAnother() {
    startAsSeven();
    TestDatabase other = newMember();
    sync(other, EIGHT);

    hub.execute("UPDATE customer SET rep = 8, v = 'secret' WHERE id = 2");

    assertThat(tapped(SEVEN)).containsOnly(2L, 12L, 22L, 32L);
    assertThat(sync(other, EIGHT).downloadedRows()).isEqualTo(4);
    assertHolds(member, SEVEN, 1, 11, 21, 31);
    assertHolds(other, EIGHT, 2, 3, 12, 13, 22, 23, 32, 33);
    assertThat(ids(hub)).hasSize(12);
  }

  @Test
  void rowThatComesBackIsWholeAndCanBeEdited() {
    startAsSeven();
    hub.execute("UPDATE customer SET rep = 8 WHERE id = 2");
    sync(SEVEN);

    hub.execute(
        "UPDATE entry SET v = 'meanwhile' WHERE id = 22",
        "UPDATE customer SET rep = 7 WHERE id = 2");
    sync(SEVEN);
    member.execute("UPDATE remark SET v = 'mine' WHERE id = 32");

    assertThat(sync(SEVEN).conflictCount()).isZero();
    assertThat(hub.value("SELECT v FROM remark WHERE id = 32")).isEqualTo("mine");
    assertHolds(member, SEVEN, 1, 2, 11, 12, 21, 22, 31, 32);
  }

  @Test
  void childThatChangesParentMovesWithItsOwnChildren() {
    startAsSeven();

    hub.execute("UPDATE orders SET up = 3 WHERE id = 11", "UPDATE entry SET up = 12 WHERE id = 23");

    assertThat(tapped(SEVEN)).doesNotContain(3L, 13L);
    assertHolds(member, SEVEN, 1, 2, 12, 22, 23, 32, 33);
  }

  @Test
  void childThatIsMovedOrDeletedAsItsParentLeavesIsNotLeftBehind() {
    startAsSeven();

    hub.execute(
        "UPDATE customer SET rep = 8 WHERE id = 2",
        "DELETE FROM remark WHERE id = 32",
        "UPDATE entry SET up = 11 WHERE id = 22",
        "INSERT INTO orders VALUES (15, 2, 'secret')");

    assertThat(tapped(SEVEN)).doesNotContain("secret");
    assertHolds(member, SEVEN, 1, 11, 21, 22, 31);
  }

  @Test
  void eachMemberHearsOfItsOwnDeletesAlone() {
    startAsSeven();

    hub.execute(
        "DELETE FROM remark WHERE id > 31", "DELETE FROM entry WHERE id > 21",
        "DELETE FROM orders WHERE id > 11", "DELETE FROM customer WHERE id > 1");

    assertThat(tapped(SEVEN)).containsOnly(2L, 12L, 22L, 32L);
    assertHolds(member, SEVEN, 1, 11, 21, 31);
  }

  @Test
  void childDeletedJustBeforeItsParentEntersIsNeverHeardOf() {
    startAsSeven();
    member.execute("UPDATE customer SET v = 'mine' WHERE id = 1");
    hub.execute("DELETE FROM remark WHERE id = 33", "UPDATE customer SET rep = 7 WHERE id = 3");

    // The upload seals the customers before the download seals the remarks.
    assertThat(tapped(SEVEN)).contains(23L).doesNotContain(33L);
    assertHolds(member, SEVEN, 1, 2, 3, 11, 12, 13, 21, 22, 23, 31, 32);
  }

  @Test
  void rowThatIsTheMembersOnlyWithinATransactionIsNeverHeardOf() {
    startAsSeven();
    hub.inTransaction(sql ->
        sql.execute(
            "UPDATE customer SET rep = 7 WHERE id = 3",
            "UPDATE customer SET rep = 9 WHERE id = 3"));

    assertThat(tapped(SEVEN)).isEmpty();
  }

  @Test
  void childDeletedWhileItsParentIsAwayAndBackIsNotLeftBehind() {
    startAsSeven();
    hub.execute(
        "UPDATE customer SET rep = 8 WHERE id = 2",
        "DELETE FROM remark WHERE id = 32",
        "UPDATE customer SET rep = 7 WHERE id = 2");

    sync(SEVEN);

    assertHolds(member, SEVEN, 1, 2, 11, 12, 21, 22, 31);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void childrenThatAMemberBelowPutsUnderAnEvictedParentAreTurnedAway(boolean purged) {
    startAsSeven();
    TestDatabase phone = newMember();
    SyncOrchestrator below = between(phone, member);
    below.synchronize(ALL);
    phone.execute(
        "INSERT INTO orders VALUES (16, 2, 'new')",
        "INSERT INTO entry VALUES (26, 16, 'newer')",
        "UPDATE orders SET up = 2, v = 'moved' WHERE id = 11");
    hub.execute("UPDATE customer SET rep = 8 WHERE id = 2");
    sync(SEVEN);
    if (purged) {
      below.withDirection(SyncDirection.DOWNLOAD).synchronize(ALL);
      Threads.sleep(25);
      member.provider().cleanUp(Duration.ZERO);
    }

    assertThat(below.synchronize(ALL).parkedRows()).isZero();

    assertThat(turnedAway(member)).containsExactlyInAnyOrder("new", "newer", "moved");
    sync(SEVEN);
    assertThatReplicas(member, phone).haveEqualRows(TABLES);
    assertHolds(member, SEVEN, 1, 11, 21, 31);
  }

  @Test
  void memberFindsItsOwnChangesAmongManyOfOthers() {
    startAsSeven();
    hub.fill("INSERT INTO entry VALUES (?, 13, 'secret')", 1000, 1600, List::of);
    hub.execute(
        "UPDATE entry SET v = 'new' WHERE id = 21",
        "DELETE FROM remark WHERE id = 32",
        "UPDATE entry SET up = 13 WHERE id = 22",
        "INSERT INTO entry VALUES (24, 12, 'added')");

    assertThat(tapped(SEVEN)).containsOnly(21L, 11L, "new", 22L, 32L, 24L, 12L, "added");
    assertHolds(member, SEVEN, 1, 2, 11, 12, 21, 24, 31);
  }

  @Test
  void changedParameterMovesJustTheDifference() {
    startAsSeven();

    assertThat(sync(BOTH_REPS).sentRows()).isEqualTo(4);
    assertConverged(BOTH_REPS, TABLES);

    assertThat(sync(EIGHT).sentRows()).isEqualTo(8);
    assertHolds(member, EIGHT, 3, 13, 23, 33);
    assertThat(ids(hub)).hasSize(12);
  }

  @Test
  void brokenLoadOfASliceGoesOnAndHeedsWhatMovedMeanwhile() {
    createCustomers();
    assertThatThrownBy(() ->
            over(linkToHub().failAfterBatches(2)).withBatchBytes(ROW_BY_ROW).synchronize(SEVEN))
        .hasMessageContaining(FaultyLink.MESSAGE);

    hub.execute("UPDATE customer SET rep = 15 - rep WHERE id IN (1, 3)");
    sync(SEVEN);

    assertHolds(member, SEVEN, 2, 3, 12, 13, 22, 23, 32, 33);
  }

  @Test
  void narrowScopeNeverMakesAWideOneSkipARow() {
    startAsSeven();
    hub.execute("UPDATE customer SET v = 'changed'", "UPDATE customer SET rep = 8 WHERE id = 2");
    sync(SEVEN);

    assertThat(sync().conflictCount()).isZero();

    assertThat(ids(hub)).hasSize(12);
    assertConverged(TABLES);
  }

  @Test
  void evictionNeverCascadesIntoRowsThatTheMemberStillSyncs() {
    onBoth(PARENT, child("ON DELETE CASCADE"));
    hub.execute("INSERT INTO parent VALUES (1, 'in')", "INSERT INTO child VALUES (11, 1)");
    Scope scope =
        Scope.builder("parents")
            .allTables()
            .table("parent", t -> t.where(column("v").equalTo("in")))
            .build();
    sync(scope);

    hub.execute("UPDATE parent SET v = 'out'");
    sync(scope);

    assertThat(sync(scope).parkedRows()).isOne();
    assertThat(ids(hub, "child")).containsExactly(11);
    assertThat(ids(member, "child")).containsExactly(11);
  }

  @Test
  void filteredMemberIsAHubToItsOwnMembers() {
    startAsSeven();
    TestDatabase phone = newMember();
    SyncOrchestrator below = between(phone, member);
    below.synchronize(ALL);

    phone.execute("INSERT INTO orders VALUES (16, 1, 'from below')");
    hub.execute("UPDATE customer SET rep = 15 - rep WHERE id > 1");
    below.synchronize(ALL);
    sync(SEVEN);
    below.synchronize(ALL);

    assertThatReplicas(member, phone).haveEqualRows(TABLES);
    assertIdle(below, ALL);
    assertHolds(member, SEVEN, 1, 3, 11, 13, 16, 21, 23, 31, 33);
    assertThat(ids(hub)).hasSize(13);
  }

  @Test
  void memberAwayPastACleanupDropsWhatLeftAndKeepsItsEdit() {
    startAsSeven();
    member.execute(
        "UPDATE customer SET v = 'mine' WHERE id = 1", "INSERT INTO orders VALUES (16, 1, 'new')");
    hub.execute("UPDATE customer SET rep = 8 WHERE id = 2", "DELETE FROM remark WHERE id <> 32");
    hub.provider().cleanUp(Duration.ZERO);
    Threads.sleep(25);
    hub.provider().cleanUp(Duration.ZERO);

    assertThat(tapped(SEVEN)).doesNotContain(OF_CUSTOMER_3);

    assertHolds(member, SEVEN, 1, 11, 16, 21);
    assertThat(hub.value("SELECT v FROM customer WHERE id = 1")).isEqualTo("mine");
    assertThat(ids(hub)).containsExactly(1, 2, 3, 11, 12, 13, 16, 21, 22, 23, 32);
  }

  @Test
  void cleanupAtAMemberNeverTurnsAnEvictionIntoADelete() {
    startAsSeven();
    hub.execute("UPDATE customer SET rep = 8 WHERE id = 2");
    sync(SEVEN);
    Threads.sleep(25);
    member.provider().cleanUp(Duration.ZERO);
    hub.provider().cleanUp(Duration.ZERO);

    sync(SEVEN);
    assertHolds(member, SEVEN, 1, 11, 21, 31);

    sync();
    assertThat(ids(hub)).hasSize(12);
    assertConverged(TABLES);
  }

  @Test
  void editBelowARelayOfARowThatLeftADeletedParentIsLoggedAndNotParked() {
    startAsSeven();
    TestDatabase leaf = newMember();
    SyncOrchestrator below = between(leaf, member);
    below.synchronize(ALL);
    leaf.execute("UPDATE orders SET v = 'edited' WHERE id = 11");
    hub.execute("UPDATE orders SET up = 3 WHERE id = 11", "DELETE FROM customer WHERE id = 1");
    sync(SEVEN);

    assertThat(below.synchronize(ALL).parkedRows()).isZero();

    assertThat(turnedAway(member)).containsExactly("edited");
    assertThat(ids(leaf)).isEqualTo(ids(member)).containsExactly(2, 12, 22, 32);
  }
}
