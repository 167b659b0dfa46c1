package dev.tidemark.testkit.contract;

import static dev.tidemark.api.RowDifference.Kind.ONLY_LOCAL;
import static dev.tidemark.api.RowDifference.Kind.ONLY_REMOTE;
import static dev.tidemark.api.RowDifference.Kind.OTHER_VALUES;
import static dev.tidemark.testkit.TestDatabase.row;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.RepairResult;
import dev.tidemark.api.RowDifference;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.Verification;
import dev.tidemark.testkit.Capability;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.TestDatabase;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Writes that the triggers did not see: finding them, and repairing them. */
abstract class VerifyTopic extends SliceTopic {
  private static final String[] THREE_WRITES = {
    "UPDATE item SET v = 'untracked' WHERE id = 1",
    "DELETE FROM item WHERE id = 2",
    "INSERT INTO item VALUES (0, 'untracked')"
  };

  @Test
  void equalSidesMoveNoRow() {
    startWithItems(100);
    Tap tap = new Tap();

    Verification found = over(linkToHub().tap(tap)).verify(ALL);

    assertThat(found.isEqual()).isTrue();
    assertThat(found.comparedRows()).isEqualTo(100);
    assertThat(tap.values()).isEmpty();
  }

  @Test
  void namesTheRowsThatDifferAndChangesNothing() {
    startWithItems(1000);
    pastTheTriggers(member, "item", THREE_WRITES);
    Tap tap = new Tap();

    Verification found = over(linkToHub().tap(tap)).verify(ALL);

    assertThat(kinds(found)).isEqualTo(Map.of(0L, ONLY_LOCAL, 1L, OTHER_VALUES, 2L, ONLY_REMOTE));
    assertThat(tap.values()).as("the rows near a difference").hasSizeLessThan(100);
    assertIdle(pair(), ALL);
    assertThat(pair().verify(ALL).differingRows()).isEqualTo(3);
  }

  @Test
  void leavesOutChangesThatAreNotSyncedYet() {
    startWithItems(10);
    member.execute(THREE_WRITES);
    hub.execute("UPDATE item SET v = 'hub' WHERE id = 3", "DELETE FROM item WHERE id = 4");
    pastTheTriggers(hub, "item", "DELETE FROM item WHERE id = 5");

    Verification found = pair().verify(ALL);

    assertThat(kinds(found)).isEqualTo(Map.of(5L, ONLY_LOCAL));
    assertThat(found.unsyncedRows()).isEqualTo(5);
    assertThat(sync().sentRows()).isEqualTo(5);
  }

  @Test
  void leavesOutWhatIsWrittenWhileItRuns() {
    startWithItems(10);
    pastTheTriggers(hub, "item", "DELETE FROM item WHERE id = 5");
    FaultyLink link =
        linkToHub()
            .before(FaultyLink.Call.DIGEST, () -> hub.execute("UPDATE item SET v = 'meanwhile'"));

    assertThat(kinds(over(link).verify(ALL))).isEqualTo(Map.of(5L, ONLY_LOCAL));
  }

  @Test
  void asksForASyncFirstAndCreatesNothing() {
    hub.execute(ITEM);
    hub.provider().provision(ALL);

    assertThatThrownBy(() -> pair().verify(ALL))
        .isInstanceOf(ScopeException.class)
        .hasMessageContaining("only after a sync");
    assertThat(member.structure().hasTable("item")).isFalse();
  }

  @Test
  void coarserTypesAndCompositeKeysAreNoDifference() {
    String create =
        "CREATE TABLE item (code {text(9)}, n %s, at {timestamp_digits(%d)}, amount {decimal(%s)}, PRIMARY KEY (%s))";
    hub.execute(create.formatted("{bigint}", 6, "12, 4", "code, n"));
    member.execute(create.formatted("{decimal(10, 0)}", 3, "12, 2", "n, code"));
    hub.fill(
        "INSERT INTO item VALUES (?, ?, ?, ?)",
        1,
        50,
        i ->
            List.of(
                "c" + i,
                i,
                LocalDateTime.of(2020, 1, 2, 3, 4, 5, 123_456_000),
                new BigDecimal("1.50")));
    sync();
    assertThat(pair().verify(ALL).isEqual()).isTrue();

    pastTheTriggers(member, "item", "UPDATE item SET amount = 2 WHERE n = 7");

    assertThat(pair().repair(ALL, Side.REMOTE).found().differences())
        .extracting(row -> row.key().get("code"))
        .containsExactly("c7");
    assertThat(pair().verify(ALL).isEqual()).isTrue();
  }

  @Test
  void comparesThroughTransforms() {
    Scope shouting =
        Scope.builder("shouting")
            .table("item", t -> t.transform("v", v -> v + "!", v -> ((String) v).replace("!", "")))
            .build();
    hub.execute(ITEM);
    insertItems(hub, 1, 20);
    sync(shouting);
    pastTheTriggers(hub, "item", THREE_WRITES[0]);

    assertThat(kinds(pair().repair(shouting, Side.REMOTE).found()))
        .isEqualTo(Map.of(1L, OTHER_VALUES));

    assertThat(member.value("SELECT v FROM item WHERE id = 1")).isEqualTo("untracked!");
  }

  @ParameterizedTest
  @EnumSource(Side.class)
  void repairSpreadsTheRightSidesRowsAndLogsWhatItReplaces(Side right) {
    newMember();
    startWithItems(1000);
    pastTheTriggers(at(right), "item", THREE_WRITES);

    RepairResult result = pair().repair(ALL, right);

    assertThat(result.found().differingRows()).isEqualTo(3);
    assertThat(result.sync().sentRows()).isEqualTo(3);
    assertThat(syncStar()).isZero();
    assertThat(at(right.other()).rows("SELECT id, v FROM item WHERE id < 3 ORDER BY id"))
        .containsExactly(row(0, "untracked"), row(1, "untracked"));
    assertThat(replaced(at(right))).containsExactlyInAnyOrder("item 1", "item 2");
    assertConverged("item");
  }

  @ParameterizedTest
  @EnumSource(Side.class)
  void repairUndoesTheWrongSidesWritesAndKeepsThemInTheLog(Side right) {
    startWithItems(5);
    hub.execute(
        "UPDATE item SET v = 'tracked' WHERE id < 3", "INSERT INTO item VALUES (0, 'tracked')");
    sync();
    hub.execute("DELETE FROM item WHERE id = 0");
    sync();
    List<List<@Nullable Object>> rows = hub.rows(ITEMS);
    pastTheTriggers(at(right.other()), "item", THREE_WRITES);

    pair().repair(ALL, right);

    assertThat(hub.rows(ITEMS)).isEqualTo(rows);
    assertThat(replaced(at(right))).containsExactly("untracked", "untracked");
    assertConverged("item");
  }

  @Test
  void oneCallBringsInABulkLoadWithItsChildren() {
    TestDatabase other = newMember();
    start(PARENT, CHILD, "INSERT INTO parent VALUES (0, 'to be forgotten')");
    hub.execute("DELETE FROM parent");
    syncStar();
    List.of(hub, member, other).forEach(each -> each.provider().cleanUp(Duration.ZERO));
    pastTheTriggers(
        hub,
        "parent",
        "INSERT INTO parent VALUES "
            + IntStream.rangeClosed(1, 100)
                .mapToObj("(%d, 'loaded')"::formatted)
                .collect(joining(", ")));
    pastTheTriggers(hub, "child", "INSERT INTO child SELECT id, id FROM parent");
    assertThat(sync().sentRows()).isZero();

    assertThat(pair().repair(ALL, Side.REMOTE).sync().downloadedRows()).isEqualTo(200);

    assertThat(syncStar()).isZero();
    assertThat(other.count("child")).isEqualTo(100);
    assertConverged("parent", "child");
  }

  @Test
  void editInATableThatOnlyDownloadsIsADifference() {
    Scope down =
        Scope.builder("down").table("item", t -> t.direction(SyncDirection.DOWNLOAD)).build();
    hub.execute(ITEM);
    insertItems(hub, 1, 3);
    sync(down);
    member.execute(THREE_WRITES);

    assertThat(pair().repair(down, Side.LOCAL).skippedRows()).isEqualTo(3);
    assertThat(pair().repair(down, Side.REMOTE).sync().conflictCount()).isZero();

    assertThat(member.rows(ITEMS))
        .containsExactly(row(1, "item 1"), row(2, "item 2"), row(3, "item 3"));
    assertConverged(down, "item");
  }

  @Test
  void keepsToTheFilter() {
    startAsSeven();
    hub.execute("UPDATE customer SET rep = 8 WHERE id = 2");
    assertThat(pair().verify(SEVEN))
        .extracting(Verification::differingRows, Verification::unsyncedRows)
        .containsExactly(0L, 4L);
    pastTheTriggers(
        member, "customer", "INSERT INTO customer VALUES (3, 7, 'guessed'), (4, 7, 'made up')");
    pastTheTriggers(hub, "remark", "UPDATE remark SET v = 'untracked'");
    Tap tap = new Tap();

    RepairResult result = over(linkToHub().tap(tap)).repair(SEVEN, Side.REMOTE);

    assertThat(kinds(result.found()))
        .isEqualTo(Map.of(3L, ONLY_LOCAL, 4L, ONLY_LOCAL, 31L, OTHER_VALUES));
    assertThat(tap.values()).doesNotContain("c3", 33L);
    assertThat(hub.value("SELECT v FROM customer WHERE id = 3")).isEqualTo("c3");
    assertHolds(member, SEVEN, 1, 11, 21, 31);
  }

  @Test
  void repairReachesOtherFilteredMembers() {
    startAsSeven();
    TestDatabase other = newMember();
    sync(other, SEVEN);
    pastTheTriggers(hub, "remark", "DELETE FROM remark WHERE id = 31");

    pair().repair(SEVEN, Side.REMOTE);
    sync(other, SEVEN);

    assertHolds(other, SEVEN, 1, 2, 11, 12, 21, 22, 32);
  }

  @Test
  void memberCannotRepairItsWayOutOfItsFilter() {
    startAsSeven();
    pastTheTriggers(member, "customer", "INSERT INTO customer VALUES (3, 7, 'guessed')");
    Tap tap = new Tap();

    over(linkToHub().tap(tap)).repair(SEVEN, Side.LOCAL);

    assertThat(tap.values()).doesNotContain("c3");
    assertThat(hub.value("SELECT v FROM customer WHERE id = 3")).isEqualTo("c3");
    assertHolds(member, SEVEN, 1, 2, 11, 12, 21, 22, 31, 32);
  }

  @ParameterizedTest
  @EnumSource(Side.class)
  void truncateIsCapturedOrRefused(Side side) {
    at(side).factory().assume(Capability.TRUNCATE);
    startWithItems(3);

    boolean refused = catchThrowable(() -> at(side).execute("TRUNCATE TABLE item")) != null;
    sync();

    assertThat(at(side.other()).count("item")).isEqualTo(refused ? 3 : 0);
    assertConverged("item");
  }

  @Test
  void lostTriggerStopsTheSyncUntilARepair() {
    startWithItems(5);
    member.execute("DELETE FROM item WHERE id = 5");
    member.factory().dropTrackingTrigger(member, "item");
    member.execute(THREE_WRITES);
    assertRefused(ALL, "item", "dropped or disabled", "repair");

    assertThat(pair().repair(ALL, Side.LOCAL).sync().conflictCount()).isZero();

    assertThat(hub.rows(ITEMS))
        .containsExactly(
            row(0, "untracked"), row(1, "untracked"), row(3, "item 3"), row(4, "item 4"));
    member.execute("DELETE FROM item WHERE id = 4");
    assertThat(sync().uploadedRows()).isOne();
    assertConverged("item");
  }

  private void startWithItems(int count) {
    hub.execute(ITEM);
    insertItems(hub, 1, count);
    syncStar();
  }

  private static void pastTheTriggers(TestDatabase database, String table, String... statements) {
    database.factory().withoutTriggers(database, table, statements);
  }

  private static Map<Object, RowDifference.Kind> kinds(Verification found) {
    return found.differences().stream()
        .collect(Collectors.toMap(row -> requireNonNull(row.key().get("id")), RowDifference::kind));
  }

  private static List<Object> replaced(TestDatabase database) {
    return database.provider().conflictLog().list().stream()
        .filter(entry -> entry.kind() == ConflictKind.REPAIRED)
        .map(entry -> requireNonNull(entry.loser().orElseThrow().get("v")))
        .toList();
  }
}
