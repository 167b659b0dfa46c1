package dev.tidemark.testkit.contract;

import static dev.tidemark.api.Filter.column;
import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static dev.tidemark.testkit.TestDatabase.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.Filter;
import dev.tidemark.api.LoggedConflict;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeTable;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.testkit.TestDatabase;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Scopes that leave columns out. */
abstract class ColumnSubsetsTopic extends Topic {
  private static final String PRICE =
      "CREATE TABLE price (id {int} PRIMARY KEY, v {int}, note {text(40)})";
  private static final String FILL = "INSERT INTO price VALUES (1, 10, 'one'), (2, 20, 'two')";
  private static final String PRICES = "SELECT id, v, note FROM price ORDER BY id";
  private static final Scope NARROW = prices(t -> t.excludeColumns("note"));
  private static final Scope WIDE = prices(t -> t);

  @Test
  void createdTableLacksWhatIsLeftOutAndItNeverTravels() {
    hub.execute(PRICE, "CREATE INDEX by_note ON price (note)", FILL);
    Scope only = prices(t -> t.onlyColumns("V"));
    Tap tap = new Tap();

    over(linkToHub().tap(tap)).synchronize(only);
    member.execute("UPDATE price SET v = 11 WHERE id = 1", "INSERT INTO price VALUES (3, 30)");
    pair().synchronize(only);

    assertThat(tap.values()).containsOnly(1L, 10L, 2L, 20L);
    assertThat(member.structure().columns("price")).hasSize(2);
    assertThat(hub.rows(PRICES))
        .containsExactly(row(1, 11, "one"), row(2, 20, "two"), row(3, 30, null));
    assertIdle(pair(), only);
  }

  @Test
  void columnsLeftOutKeepTheirValuesAndCauseNeitherSyncNorConflict() {
    onBoth(PRICE);
    hub.execute(FILL);
    pair().synchronize(NARROW);

    hub.execute("UPDATE price SET note = 'hub'");
    member.execute("UPDATE price SET note = 'member'");
    assertIdle(pair(), NARROW);

    hub.execute(
        "UPDATE price SET v = 11 WHERE id = 1", "UPDATE price SET note = 'again' WHERE id = 2");
    member.execute("UPDATE price SET v = 21 WHERE id = 2");
    assertThat(pair().synchronize(NARROW).conflictCount()).isZero();
    assertThat(hub.rows(PRICES)).containsExactly(row(1, 11, "hub"), row(2, 21, "again"));
    assertThat(member.rows(PRICES)).containsExactly(row(1, 11, "member"), row(2, 21, "member"));
  }

  @Test
  void memberMayHaveAColumnOfItsOwn() {
    hub.execute(
        "CREATE TABLE price (id {int} PRIMARY KEY, v {int})", "INSERT INTO price VALUES (1, 10)");
    member.execute(PRICE, "INSERT INTO price VALUES (2, 20, 'own')");

    pair().synchronize(NARROW);

    assertThat(member.rows(PRICES)).containsExactly(row(1, 10, null), row(2, 20, "own"));
    assertThatReplicas(hub, member).ignoringColumns("note").haveEqualRows("price");
    assertIdle(pair(), NARROW);
  }

  @Test
  void subsetThatCouldNotInsertIsRefusedByName() {
    hub.execute(
        "CREATE TABLE price (id {int} PRIMARY KEY, v {int}, cost {int} NOT NULL, stock {int} DEFAULT 5 NOT NULL)");

    assertRefused(prices(t -> t.excludeColumns("cost")), "price", "cost", "NOT NULL");
    assertRefused(prices(t -> t.excludeColumns("id")), "price", "id", "primary key");
    assertRefused(prices(t -> t.onlyColumns("cost", "colour")), "price", "colour");
    assertRefused(prices(t -> t.excludeColumns("stok")), "price", "stok", "neither side");

    Scope defaulted = prices(t -> t.excludeColumns("stock"));
    pair().synchronize(defaulted);
    member.execute("INSERT INTO price VALUES (1, 10, 3)");
    pair().synchronize(defaulted);
    assertThat(hub.rows("SELECT cost, stock FROM price")).containsExactly(row(3, 5));
  }

  @Test
  void tableThatOnlyDownloadsMayLeaveOutAnyColumn() {
    hub.execute(
        "CREATE TABLE price (id {int} PRIMARY KEY, v {int}, cost {int} NOT NULL)",
        "INSERT INTO price VALUES (1, 10, 3)");

    pair().synchronize(prices(t -> t.excludeColumns("cost").direction(SyncDirection.DOWNLOAD)));

    assertThat(member.rows("SELECT * FROM price")).containsExactly(row(1, 10));
  }

  @Test
  void wideningFillsTheColumnAndKeepsPendingEdits() {
    hub.execute(PRICE, FILL);
    pair().synchronize(NARROW);
    member.execute("UPDATE price SET v = 11 WHERE id = 1", "ALTER TABLE price ADD note {text(40)}");

    assertThat(pair().synchronize(WIDE).conflictCount()).isZero();

    assertThat(hub.rows(PRICES)).containsExactly(row(1, 11, "one"), row(2, 20, "two"));
    assertConverged(WIDE, "price");
  }

  @Test
  void wideningLosesNoValueThatTheMemberHeld() {
    onBoth(PRICE);
    hub.execute(FILL, "INSERT INTO price VALUES (3, 30, NULL)");
    pair().synchronize(NARROW);
    member.execute("UPDATE price SET note = 'own' WHERE id > 1");

    pair().synchronize(WIDE);

    assertThat(hub.column("SELECT note FROM price ORDER BY id"))
        .containsExactly("one", "two", "own");
    assertThat(member.provider().conflictLog().list())
        .map(LoggedConflict::kind, entry -> entry.loser().orElseThrow().values())
        .containsExactly(tuple(ConflictKind.COLUMN_ADDED, row(2, 20, "own")));
    assertConverged(WIDE, "price");
  }

  @Test
  void narrowMemberNeverWipesWhatAWideOneWrote() {
    TestDatabase wide = newMember();
    hub.execute(PRICE, FILL);
    pair().synchronize(NARROW);
    sync(wide);

    wide.execute("UPDATE price SET note = 'wide' WHERE id = 1");
    sync(wide);
    pair().synchronize(NARROW);
    member.execute("UPDATE price SET v = v + 1");
    assertThat(pair().synchronize(NARROW).conflictCount()).isZero();
    sync(wide);

    assertThat(wide.rows(PRICES)).containsExactly(row(1, 11, "wide"), row(2, 21, "two"));
    assertThatReplicas(hub, wide).haveEqualRows("price");
  }

  @Test
  void filterMayReadAColumnThatDoesNotTravel() {
    hub.execute(PRICE, FILL);
    Scope scope = prices(t -> t.where(column("note").equalTo("one")).excludeColumns("note"));
    pair().synchronize(scope);
    member.execute("UPDATE price SET v = 11");
    assertThat(pair().synchronize(scope).uploadedRows()).isOne();

    hub.execute("UPDATE price SET note = CASE id WHEN 1 THEN 'two' ELSE 'one' END");
    pair().synchronize(scope);

    assertThat(member.rows("SELECT * FROM price")).containsExactly(row(2, 20));
  }

  @Test
  void columnThatLeavesTheScopeAndComesBackIsFetchedAgain() {
    start(PRICE, FILL);
    pair().synchronize(NARROW);
    hub.execute("UPDATE price SET v = v + 1, note = 'meanwhile'");
    pair().synchronize(NARROW);
    member.execute("UPDATE price SET v = 0 WHERE id = 2");
    pair().synchronize(NARROW);

    sync();

    assertThat(hub.rows(PRICES)).containsExactly(row(1, 11, "meanwhile"), row(2, 0, "meanwhile"));
    assertConverged("price");
  }

  @Test
  void mergeSparesANarrowMemberConflictsOverColumnsThatOthersSync() {
    Scope narrow = prices(t -> t.excludeColumns("note").mergeColumns());
    TestDatabase wide = newMember();
    hub.execute(PRICE, FILL);
    pair().synchronize(narrow);
    sync(wide);
    hub.execute("UPDATE price SET note = 'hub' WHERE id = 1");
    member.execute("UPDATE price SET v = 11 WHERE id = 1");

    assertThat(pair().synchronize(narrow).conflictCount()).isZero();

    sync(wide);
    assertThat(wide.rows(PRICES)).containsExactly(row(1, 11, "hub"), row(2, 20, "two"));
    assertIdle(pair(), narrow);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void columnThatOnlyOthersSyncCausesNeitherSyncNorConflict(boolean filtered) {
    Scope narrow =
        filtered ? prices(t -> t.excludeColumns("note").where(column("id").lessThan(9))) : NARROW;
    TestDatabase wide = newMember();
    hub.execute(PRICE, FILL);
    pair().synchronize(narrow);
    sync(wide);

    for (int round = 1; round <= 2; round++) {
      hub.update("UPDATE price SET note = ? WHERE id = 1", "hub " + round);
      wide.update("UPDATE price SET note = ? WHERE id = 2", "wide " + round);
      sync(wide);
      assertIdle(pair(), narrow);

      member.execute("UPDATE price SET v = v + 1");
      assertThat(pair().synchronize(narrow).conflictCount() + sync(wide).conflictCount()).isZero();
    }

    assertThat(wide.rows(PRICES)).containsExactly(row(1, 12, "hub 2"), row(2, 22, "wide 2"));
    assertThatReplicas(hub, wide).haveEqualRows("price");
    assertIdle(pair(), narrow);
  }

  @Test
  void editOfASharedColumnStillArrivesAndConflictsBehindOneThatIsLeftOut() {
    TestDatabase wide = newMember();
    hub.execute(PRICE, FILL);
    pair().synchronize(NARROW);
    hub.execute("UPDATE price SET v = v + 1");
    sync(wide);
    hub.execute("UPDATE price SET note = 'hub'");
    member.execute("UPDATE price SET v = 0 WHERE id = 1");

    assertThat(pair().synchronize(NARROW).conflictCount()).isOne();

    assertThat(member.column("SELECT v FROM price ORDER BY id")).containsExactly(11L, 21L);
  }

  @Test
  void narrowMembersDeleteConflictsWithAnEditThatOthersSync() {
    TestDatabase wide = newMember();
    hub.execute(PRICE, FILL);
    pair().synchronize(NARROW);
    sync(wide);
    wide.execute("UPDATE price SET note = 'wide' WHERE id = 1");
    sync(wide);
    member.execute("DELETE FROM price WHERE id = 1");

    assertThat(pair().synchronize(NARROW).conflictCount()).isOne();

    assertThat(member.count("price")).isEqualTo(2);
  }

  @Test
  void eachOfTwoNarrowScopesGetsTheEditsOfItsOwnColumn() {
    Scope notes = Scope.builder("notes").table("price", t -> t.excludeColumns("v")).build();
    TestDatabase other = newMember();
    hub.execute(PRICE, FILL);
    pair().synchronize(NARROW);
    between(other, hub).synchronize(notes);

    member.execute("UPDATE price SET v = 11 WHERE id = 1");
    other.execute("UPDATE price SET note = 'other'");
    assertThat(pair().synchronize(NARROW).conflictCount()).isZero();
    assertThat(between(other, hub).synchronize(notes).conflictCount()).isZero();
    pair().synchronize(NARROW);
    hub.execute("UPDATE price SET v = 21 WHERE id = 2");

    assertIdle(between(other, hub), notes);
    assertThat(pair().synchronize(NARROW).downloadedRows()).isOne();
    assertThat(hub.rows(PRICES)).containsExactly(row(1, 11, "other"), row(2, 21, "other"));
  }

  @Test
  void editThatWasPendingWhenTheScopesCameToDifferStillArrives() {
    hub.execute(PRICE, FILL);
    pair().synchronize(NARROW);
    hub.execute("UPDATE price SET v = NULL WHERE id = 1");

    sync(newMember());
    pair().synchronize(NARROW);

    assertThat(member.column("SELECT v FROM price ORDER BY id")).containsExactly(null, 20L);
  }

  @Test
  void wideningCatchesUpOnTheEditsThatWerePassedOver() {
    TestDatabase wide = newMember();
    start(PRICE, FILL);
    pair().synchronize(NARROW);
    wide.execute("UPDATE price SET note = 'wide'");
    sync(wide);
    assertIdle(pair(), NARROW);
    member.execute("UPDATE price SET v = 11, note = NULL WHERE id = 1");

    assertThat(sync().conflictCount())
        .as("the old note, which may have been the member's own")
        .isOne();
    member.execute("UPDATE price SET note = 'mine' WHERE id = 2");

    assertThat(syncStar()).isZero();
    assertThat(hub.rows(PRICES)).containsExactly(row(1, 11, "wide"), row(2, 20, "mine"));
    assertConverged("price");
  }

  @ParameterizedTest
  @EnumSource(names = {"BOTH", "DOWNLOAD"})
  void wideningReachesAMemberBelowThatOnlyDownloads(SyncDirection aboveIt) {
    Scope wide = prices(t -> t.direction(aboveIt));
    Scope download = prices(t -> t.direction(SyncDirection.DOWNLOAD));
    onBoth(PRICE);
    hub.execute(FILL);
    pair().synchronize(prices(t -> t.direction(aboveIt).excludeColumns("note")));
    TestDatabase phone = newMember();
    between(phone, member).synchronize(download);

    pair().synchronize(wide);
    between(phone, member).synchronize(download);
    assertThat(phone.rows(PRICES)).containsExactly(row(1, 10, "one"), row(2, 20, "two"));

    hub.execute("UPDATE price SET v = 11 WHERE id = 1");
    assertThat(pair().synchronize(wide).conflictCount()).isZero();
    between(phone, member).synchronize(download);
    assertThatReplicas(hub, member, phone).haveEqualRows("price");
  }

  @Test
  void wideningUnderAFilterFetchesTheMembersRowsAlone() {
    onBoth(PRICE);
    hub.execute(FILL);
    Filter cheap = column("v").lessThan(15);
    pair().synchronize(prices(t -> t.where(cheap).excludeColumns("note")));
    Tap tap = new Tap();

    over(linkToHub().tap(tap)).synchronize(prices(t -> t.where(cheap)));

    assertThat(tap.values()).containsOnly(1L, 10L, "one");
    assertThat(member.rows(PRICES)).containsExactly(row(1, 10, "one"));
  }

  @Test
  void wideningReachesAMembersOwnMembersWhoHadTheColumnAllAlong() {
    onBoth(PRICE);
    hub.execute(FILL);
    pair().synchronize(NARROW);
    TestDatabase phone = newMember();
    between(phone, member).synchronize(WIDE);

    pair().synchronize(WIDE);
    between(phone, member).synchronize(WIDE);
    phone.execute("UPDATE price SET v = 11 WHERE id = 1");
    between(phone, member).synchronize(WIDE);

    assertThat(pair().synchronize(WIDE).conflictCount()).isZero();
    assertThat(hub.rows(PRICES)).containsExactly(row(1, 11, "one"), row(2, 20, "two"));
    assertThatReplicas(hub, member, phone).haveEqualRows("price");
  }

  private static Scope prices(UnaryOperator<ScopeTable> options) {
    return Scope.builder("prices").table("price", options).build();
  }
}
