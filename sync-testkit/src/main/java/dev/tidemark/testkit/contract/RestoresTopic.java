package dev.tidemark.testkit.contract;

import static dev.tidemark.api.Filter.column;
import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static dev.tidemark.testkit.TestDatabase.row;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Filter;
import dev.tidemark.api.LoggedConflict;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.testkit.Capability;
import dev.tidemark.testkit.TestDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Databases that go back to a backup, or are copied, with nobody telling Tidemark. */
abstract class RestoresTopic extends Topic {
  private static final String FIRST = "INSERT INTO item VALUES (0, 'first')";
  private static final String CITY = "CREATE TABLE city (id {identity_key}, name {text(40)})";

  private final List<TestDatabase> backups = new ArrayList<>();

  @AfterEach
  void dropBackups() {
    backups.forEach(TestDatabase::close);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void restoredHubGetsBackWhatItLostAndKeepsWhatItGained(boolean restarted) {
    start(ITEM);
    Runnable restore = backUp(hub);
    if (restarted) {
      hub.reopen();
    }
    insertItems(hub, 1, 10);
    sync();
    ReplicaId before = identityOf(hub);
    restore.run();
    for (int id = 11; id <= 25; id++) {
      insertItems(hub, id, id);
      hub.provider().cleanUp(Duration.ofDays(45)); // It seals, so the counter passes its old value.
    }

    assertThat(sync().conflictCount()).isZero();

    assertThat(identityOf(hub)).isNotEqualTo(before);
    assertThat(hub.count("item")).isEqualTo(25);
    assertConverged("item");
  }

  @Test
  void lostEditsAndDeletesComeBackInTheirOrderWithoutConflicts() {
    TestDatabase other = newMember();
    start(ITEM, FIRST, "INSERT INTO item VALUES (1, 'doomed')");
    Runnable restore = backUp(hub);
    hub.execute("UPDATE item SET v = 'older' WHERE id = 0");
    sync();
    hub.execute("UPDATE item SET v = 'newer' WHERE id = 0", "DELETE FROM item WHERE id = 1");
    sync(other);
    restore.run();

    assertThat(syncStar()).isZero();

    assertThat(hub.rows(ITEMS)).containsExactly(row(0, "newer"));
    assertConverged("item");
  }

  @Test
  void ticksThatAMemberReadBeforeTheRestoreWasNoticedHideNoRow() {
    TestDatabase unaware = newMember();
    start(ITEM, FIRST);
    Runnable restore = backUp(hub);
    insertItems(hub, 1, 1);
    sync();
    restore.run();
    insertItems(hub, 2, 2);
    sync(unaware);
    insertItems(unaware, 3, 3);
    sync(unaware);

    assertThat(syncStar()).isZero();

    assertThat(hub.count("item")).isEqualTo(4);
    assertConverged("item");
  }

  @Test
  void editOnTopOfAReissuedTickDoesNotReplaceTheLostWriteWithoutAWord() {
    TestDatabase unaware = newMember();
    start(ITEM, FIRST);
    Runnable restore = backUp(hub);
    hub.execute("UPDATE item SET v = 'lost'");
    sync();
    restore.run();
    hub.execute("UPDATE item SET v = 'again'");
    sync(unaware);
    unaware.execute("UPDATE item SET v = 'on top'");
    sync(unaware);

    syncStar();

    assertThat(heldOrLogged(hub, member, unaware)).contains("lost", "on top");
    assertConverged("item");
  }

  @Test
  void restoreIsNoticedAfterItsHistoryHasBeenCleanedUp() {
    start(ITEM, FIRST);
    Runnable restore = backUp(hub);
    insertItems(hub, 1, 1);
    sync();
    restore.run();
    for (int id = 2; id <= 5; id++) {
      insertItems(hub, id, id);
      hub.provider().cleanUp(Duration.ZERO);
    }

    sync();

    assertThat(hub.count("item")).isEqualTo(6);
    assertConverged("item");
  }

  @Test
  void restoredMemberGetsBackWhatItHadUploaded() {
    start(ITEM, FIRST);
    Runnable restore = backUp(member);
    insertItems(member, 1, 3);
    sync();
    restore.run();
    insertItems(member, 4, 5);

    assertThat(sync().conflictCount()).isZero();

    assertThat(member.count("item")).isEqualTo(6);
    assertConverged("item");
  }

  @Test
  void insertsThatWerePendingInTheBackupAreNeitherDoubledNorRevivedSilently() {
    start(CITY);
    member.execute(
        "INSERT INTO city (name) VALUES ('Oslo')", "INSERT INTO city (name) VALUES ('Bergen')");
    Runnable restore = backUp(member);
    sync();
    restore.run();
    member.execute("DELETE FROM city WHERE name = 'Bergen'");

    assertThat(sync().conflictCount()).isOne();

    assertThat(hub.provider().conflictLog().list())
        .map(LoggedConflict::loser)
        .containsExactly(Optional.empty());
    assertConverged("city");
  }

  @Test
  void rowsForWhichARestoredCounterDrewOneKeyAreBothKept() {
    TestDatabase unaware = newMember();
    start(CITY);
    Runnable restore = backUp(hub);
    hub.execute("INSERT INTO city (name) VALUES ('Oslo')");
    Object key = hub.value("SELECT id FROM city");
    sync();
    restore.run();
    hub.execute(
        hub.factory()
            .withExplicitIdentity(
                "city", "INSERT INTO city (id, name) VALUES (" + key + ", 'Bergen')"));
    sync(unaware);

    assertThat(sync().parkedRows()).isPositive();

    assertThat(hub.column("SELECT name FROM city")).containsExactly("Bergen");
    assertThat(member.column("SELECT name FROM city")).containsExactly("Oslo");
  }

  @Test
  void hubAndMemberThatAreBothRestoredGetBackWhatAThirdHolds() {
    TestDatabase third = newMember();
    start(ITEM, FIRST);
    List<Runnable> restores = List.of(backUp(hub), backUp(member));
    insertItems(member, 1, 1);
    sync();
    sync(third);
    restores.forEach(Runnable::run);
    insertItems(member, 2, 2);

    sync(third);
    syncStar();

    assertThat(hub.count("item")).isEqualTo(3);
    assertConverged("item");
  }

  @Test
  void peerThatHasOnlyHeardOfTheLostTicksGivesTheRestoreAway() {
    TestDatabase peer = newMember();
    start(ITEM, FIRST);
    Runnable restore = backUp(member);
    insertItems(member, 1, 1);
    sync();
    sync(peer);
    restore.run();
    insertItems(member, 2, 2);

    between(member, peer).synchronize(ALL);

    assertThat(peer.count("item")).isEqualTo(3);
    assertThatReplicas(member, peer).haveEqualRows("item");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void copyOfAMemberBecomesAMemberOfItsOwn(boolean copyComesFirst) {
    start(ITEM, FIRST);
    TestDatabase copy = newMember();
    copy.restore(member);
    insertItems(copy, 1, 2);
    copy.provider().cleanUp(Duration.ofDays(45)); // It seals, earlier than the original does.
    insertItems(member, 3, 4);
    member.provider().cleanUp(Duration.ofDays(45));

    sync(copyComesFirst ? copy : member);
    assertThat(syncStar()).isZero();

    assertThat(identityOf(copy)).isNotEqualTo(identityOf(member));
    assertThat(hub.count("item")).isEqualTo(5);
    assertConverged("item");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void copyOfTheHubSyncsWithItsOriginal(boolean bothHaveSealed) {
    start(ITEM, FIRST);
    TestDatabase copy = hub.copy();
    backups.add(copy);
    insertItems(copy, 1, 1);
    if (bothHaveSealed) {
      copy.provider().cleanUp(Duration.ofDays(45));
    }
    insertItems(hub, 2, 2);
    sync();

    assertThat(sync(copy).conflictCount() + sync().conflictCount()).isZero();

    assertThat(copy.count("item")).isEqualTo(3);
    assertThatReplicas(hub, member, copy).haveEqualRows("item");
  }

  @Test
  void copyThatIsToldSoTakesANewIdentityAndItsOwnRangeOfKeys() {
    member.factory().assume(Capability.KEY_RANGES);
    start(CITY, "INSERT INTO city (name) VALUES ('Oslo')");
    TestDatabase copy = newMember();
    copy.restore(member);

    copy.provider().afterRestore();

    assertThat(identityOf(copy)).isNotEqualTo(identityOf(member));
    sync(copy);
    List.of(member, copy).forEach(each -> each.execute("INSERT INTO city (name) VALUES ('new')"));
    syncStar();
    assertThat(hub.count("city")).isEqualTo(3);
    assertConverged("city");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void filteredMemberEndsWithItsSliceOfARestoredHub(boolean uploads) {
    Scope own =
        Scope.builder("own")
            .table(
                "item",
                t ->
                    t.where(column("v").equalTo("in"))
                        .direction(uploads ? SyncDirection.BOTH : SyncDirection.DOWNLOAD))
            .build();
    hub.execute(ITEM);
    pair().synchronize(own);
    hub.execute("INSERT INTO item VALUES (1, 'in')");
    pair().synchronize(own);
    Runnable restore = backUp(hub);
    hub.execute("INSERT INTO item VALUES (2, 'in')");
    pair().synchronize(own);
    restore.run();
    hub.execute("UPDATE item SET v = 'out'", "INSERT INTO item VALUES (3, 'in')");

    pair().synchronize(own);

    assertThat(member.rows(ITEMS))
        .isEqualTo(hub.rows("SELECT id, v FROM item WHERE v = 'in' ORDER BY id"));
    assertThat(member.count("item")).isEqualTo(uploads ? 2 : 1);
    if (!uploads) {
      assertThat(member.provider().conflictLog().list())
          .map(entry -> entry.key().get("id"))
          .contains(2L);
    }
    assertIdle(pair(), own);
  }

  @ParameterizedTest(name = "deleted by a {0} member, known to a {1} one that has purged it: {2}")
  @CsvSource({
    "filtered, whole, false",
    "filtered, whole, true",
    "narrow, whole, true",
    "filtered, narrow, false"
  })
  void deleteThatItsAuthorHasPurgedReachesARestoredHubFromAnotherMember(
      String author, String witness, boolean purged) {
    Map<String, Scope> scopes =
        Map.of(
            "whole", ALL,
            "filtered",
                Scope.builder("some")
                    .table("item", t -> t.where(Filter.column("id").lessThan(9)))
                    .build(),
            "narrow", Scope.builder("narrow").table("item", t -> t.excludeColumns("note")).build());
    TestDatabase other = newMember();
    TestDatabase away = newMember();
    Runnable syncBoth =
        () -> {
          between(member, hub).synchronize(requireNonNull(scopes.get(author)));
          between(other, hub).synchronize(requireNonNull(scopes.get(witness)));
        };
    hub.execute(
        "CREATE TABLE item (id {int} PRIMARY KEY, v {text(9)}, note {text(9)})",
        "INSERT INTO item VALUES (1, 'doomed', NULL), (2, 'kept', NULL)");
    syncBoth.run();
    sync(away);
    Runnable restore = backUp(hub);
    away.execute("UPDATE item SET v = 'offline' WHERE id = 2");
    member.execute("DELETE FROM item WHERE id = 1");
    syncBoth.run();
    assertThat(member.provider().cleanUp(Duration.ZERO).purgedTombstones()).isOne();
    other.provider().cleanUp(purged ? Duration.ZERO : Duration.ofDays(45));
    restore.run();

    syncBoth.run();
    assertThat(sync(away).conflictCount()).isZero();
    syncBoth.run();
    sync(away);

    assertThat(List.of(hub, member, other, away))
        .allSatisfy(each -> assertThat(each.rows(ITEMS)).containsExactly(row(2, "offline")));
  }

  /** Returns what restores the database to this moment. */
  private Runnable backUp(TestDatabase database) {
    TestDatabase backup = database.copy();
    backups.add(backup);
    return () -> database.restore(backup);
  }

  private static ReplicaId identityOf(TestDatabase database) {
    return database.provider().status().id().orElseThrow();
  }

  private List<@Nullable Object> heldOrLogged(TestDatabase... replicas) {
    List<@Nullable Object> values = new ArrayList<>(hub.column("SELECT v FROM item"));
    Stream.of(replicas)
        .flatMap(replica -> replica.provider().conflictLog().list().stream())
        .forEach(entry -> entry.loser().ifPresent(loser -> values.add(loser.get("v"))));
    return values;
  }
}
