package dev.tidemark.testkit.contract;

import static dev.tidemark.testkit.TestDatabase.row;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Filter;
import dev.tidemark.api.Scope;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.Capability;
import dev.tidemark.testkit.TestDatabase;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables and columns that come, go, grow or change their names while replicas sync. */
abstract class SchemaChangeTopic extends Topic {
  private static final String ROWS = "INSERT INTO item VALUES (1, 'a'), (2, 'b')";
  private static final String ADD_NOTE = "ALTER TABLE item ADD note {text(20)}";
  private static final String NOTES = "SELECT id, v, note FROM item ORDER BY id";

  @Test
  void newTableIsCreatedAndTheOthersAreNotSentAgain() {
    start(ITEM, ROWS);
    hub.execute(PARENT, "INSERT INTO parent VALUES (1, 'new')");

    assertThat(sync().sentRows()).isOne();

    assertConverged("item", "parent");
  }

  @ParameterizedTest
  @EnumSource(Side.class)
  void newColumnIsAddedAndFilledBesideAPendingEdit(Side side) {
    newMember();
    start(ITEM, ROWS);
    at(side).execute(ADD_NOTE, "UPDATE item SET note = 'filled'");
    at(side.other())
        .execute("UPDATE item SET v = 'edited' WHERE id = 1", "INSERT INTO item VALUES (3, 'c')");

    assertThat(syncStar()).isZero();

    assertThat(hub.rows(NOTES))
        .containsExactly(row(1, "edited", "filled"), row(2, "b", "filled"), row(3, "c", null));
    assertConverged("item");
    member.execute("UPDATE item SET note = 'later' WHERE id = 2");
    assertThat(sync().uploadedRows()).isOne();
  }

  @Test
  void newColumnBringsItsDefault() {
    start(ITEM, ROWS);
    hub.execute(
        "ALTER TABLE item ADD stars {int} DEFAULT 3 NOT NULL",
        "UPDATE item SET stars = 5 WHERE id = 1");
    member.execute("INSERT INTO item VALUES (3, 'c')");

    assertThat(sync().conflictCount()).isZero();
    member.execute("INSERT INTO item (id) VALUES (4)");
    sync();

    assertThat(hub.column("SELECT stars FROM item ORDER BY id")).containsExactly(5L, 3L, 3L, 3L);
    assertConverged("item");
  }

  @Test
  void columnThatBothSidesAddIsFilledFromEither() {
    start(ITEM, ROWS);
    onBoth(ADD_NOTE);
    hub.execute("UPDATE item SET note = 'hub' WHERE id = 1");
    member.execute("UPDATE item SET note = 'member' WHERE id = 2");

    assertThat(sync().conflictCount()).isZero();

    assertThat(hub.rows(NOTES)).containsExactly(row(1, "a", "hub"), row(2, "b", "member"));
    assertConverged("item");
  }

  @Test
  void columnThatBothSidesFillDifferentlyLosesNoValueSilently() {
    start(ITEM, ROWS);
    onBoth(ADD_NOTE);
    hub.execute("UPDATE item SET note = 'hub' WHERE id = 1");
    member.execute("UPDATE item SET note = 'member' WHERE id = 1");

    sync();

    Stream<Object> losers =
        Stream.of(hub, member)
            .flatMap(side -> side.provider().conflictLog().list().stream())
            .map(entry -> requireNonNull(entry.loser().orElseThrow().get("note")));
    assertThat(Stream.concat(losers, Stream.of(hub.value("SELECT note FROM item WHERE id = 1"))))
        .containsExactlyInAnyOrder("hub", "member");
    assertConverged("item");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void oldMemberNeverNullsTheNewColumnAndKeepsItsEditsWhenItUpgrades(boolean byItsScope) {
    Scope old =
        byItsScope ? Scope.builder("old").table("item", t -> t.onlyColumns("v")).build() : ALL;
    SyncOrchestrator oldMember = pair().withAddingColumns(byItsScope);
    hub.execute(ITEM, ROWS);
    oldMember.synchronize(old);
    hub.execute(ADD_NOTE, "UPDATE item SET note = 'filled'");
    member.execute("UPDATE item SET v = 'old member' WHERE id = 1");

    SyncResult result = oldMember.synchronize(old);

    assertThat(result.conflictCount()).isZero();
    assertThat(result.leftOut()).hasSize(byItsScope ? 0 : 1);
    assertThat(member.structure().columns("item")).hasSize(2);
    assertThat(hub.rows(NOTES))
        .containsExactly(row(1, "old member", "filled"), row(2, "b", "filled"));

    member.execute("UPDATE item SET v = 'pending' WHERE id = 2");
    assertThat(sync().conflictCount()).isZero();
    assertThat(member.rows(NOTES))
        .containsExactly(row(1, "old member", "filled"), row(2, "pending", "filled"));
    assertConverged("item");
  }

  @Test
  void columnThatNeedsAValueIsRefusedByName() {
    hub.execute("CREATE TABLE item (id {int} PRIMARY KEY, v {text(200)}, must {int} NOT NULL)");
    member.execute(ITEM);

    assertRefused(ALL, "item", "must", "default");

    assertThat(member.structure().columns("item")).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource(Side.class)
  void droppedColumnStaysOnTheOtherSideAndDoesNotComeBack(Side side) {
    start(ITEM, ROWS, ADD_NOTE, "UPDATE item SET note = 'kept'");
    at(side).provider().migrate(() -> at(side).execute("ALTER TABLE item DROP COLUMN note"));
    hub.execute("UPDATE item SET v = 'hub' WHERE id = 1");
    member.execute("UPDATE item SET v = 'member' WHERE id = 2");

    SyncResult result = sync();

    assertThat(result.sentRows()).isEqualTo(2);
    assertThat(result.leftOut())
        .singleElement()
        .asString()
        .containsIgnoringCase("note")
        .contains("dropped");
    assertThat(at(side).structure().columns("item")).hasSize(2);
    assertThat(at(side.other()).rows(NOTES))
        .containsExactly(row(1, "hub", "kept"), row(2, "member", "kept"));
    assertIdle(pair(), ALL);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void droppedTableStaysOnTheOtherSideAndDoesNotComeBack(boolean listed) {
    Scope scope = listed ? scopeOf("item", "parent") : ALL;
    hub.execute(ITEM, PARENT, "INSERT INTO parent VALUES (1, 'kept')");
    pair().synchronize(scope);
    hub.provider().migrate(List.of("parent"), () -> hub.execute("DROP TABLE parent"));
    member.execute(ROWS);

    SyncResult result = pair().synchronize(scope);

    assertThat(result.uploadedRows()).isEqualTo(2);
    assertThat(result.leftOut()).singleElement().asString().containsIgnoringCase("parent");
    assertThat(hub.structure().hasTable("parent")).isFalse();
    assertThat(member.count("parent")).isOne();
    assertThat(between(newMember(), hub).synchronize(scope).downloadedRows()).isEqualTo(2);
    assertConverged(scope, "item");
  }

  @Test
  void droppedTableThatIsCreatedAgainIsFetchedAgain() {
    start(ITEM, ROWS);
    member.execute("INSERT INTO item VALUES (3, 'made here')");
    sync();
    member.provider().migrate(() -> member.execute("DROP TABLE item"));
    member.execute(ITEM);

    assertThat(sync().downloadedRows()).isEqualTo(3);

    assertConverged("item");
  }

  @Test
  void widenedColumnTakesTheRowThatWasParked() {
    member.factory().assume(Capability.ENFORCED_LENGTHS);
    start("CREATE TABLE item (id {int} PRIMARY KEY, v {text(2)})", ROWS);
    hub.execute(hub.factory().changeType("item", "v", "{text(20)}"));
    hub.execute("INSERT INTO item VALUES (3, 'much longer')");
    assertThat(sync().parkedRows()).isOne();

    member.execute(member.factory().changeType("item", "v", "{text(20)}"));

    assertThat(sync().downloadedRows()).isOne();
    assertConverged("item");
  }

  @Test
  void renamedColumnStopsTheSyncUntilBothSidesAgree() {
    start(ITEM, ROWS, "INSERT INTO item VALUES (3, 'c'), (4, 'd'), (5, 'e')");
    member.execute(
        "UPDATE item SET v = 'pending' WHERE id = 1", "UPDATE item SET v = NULL WHERE id = 2");
    hub.execute("UPDATE item SET v = 'hub' WHERE id = 3", "UPDATE item SET v = NULL WHERE id = 4");
    rename(hub, "v", "title");
    assertRefused(ALL, "item", "renamed to title");

    rename(member, "v", "title");
    assertThat(sync().conflictCount()).isZero();

    assertThat(hub.column("SELECT title FROM item ORDER BY id"))
        .containsExactly("pending", null, "hub", null, "e");
    assertConverged("item");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void renamedExcludedColumnStaysExcluded(boolean nameIsTakenAgain) {
    Scope scope = Scope.builder("open").table("item", t -> t.excludeColumns("note")).build();
    hub.execute(ITEM, ROWS, ADD_NOTE, "UPDATE item SET note = 'secret'");
    pair().synchronize(scope);
    rename(hub, "note", "remark");
    if (nameIsTakenAgain) {
      hub.execute(ADD_NOTE);
    }
    Tap tap = new Tap();

    over(linkToHub().tap(tap)).synchronize(scope);
    hub.execute("UPDATE item SET v = 'public' WHERE id = 1");
    rename(hub, "remark", "memo");
    hub.reopen();
    over(linkToHub().tap(tap)).synchronize(scope);

    assertThat(tap.values()).contains("public").doesNotContain("secret");
    assertThat(member.structure().columns("item")).hasSize(2);
  }

  @Test
  void migrationsWriteToAColumnThatItRenamesArrives() {
    start(ITEM, ROWS);
    hub.provider()
        .migrate(() -> {
          hub.execute(hub.factory().renameColumn("item", "v", "title"));
          hub.execute("UPDATE item SET title = NULL WHERE id = 1");
        });

    pair()
        .synchronize(Scope.builder("all").table("item", t -> t.localColumn("title", "v")).build());

    assertThat(member.rows(ITEMS)).containsExactly(row(1, null), row(2, "b"));
  }

  @Test
  void excludedColumnStaysExcludedWhenItIsCopiedAndDropped() {
    Scope scope = Scope.builder("open").table("item", t -> t.excludeColumns("pin")).build();
    hub.execute(ITEM, ROWS, "ALTER TABLE item ADD pin {int}", "UPDATE item SET pin = 4711");
    pair().synchronize(scope);
    hub.provider()
        .migrate(() ->
            hub.execute(
                "ALTER TABLE item ADD other {int}",
                ADD_NOTE,
                "UPDATE item SET note = 'secret'",
                "ALTER TABLE item DROP COLUMN pin"));
    Tap tap = new Tap();

    over(linkToHub().tap(tap)).synchronize(scope);

    assertThat(tap.values()).doesNotContain("secret");
    assertThat(member.structure().columns("item")).hasSize(2);
  }

  @Test
  void renamedTableDoesNotEscapeItsFilter() {
    Scope scope =
        Scope.builder("mine")
            .allTables()
            .table("item", t -> t.where(Filter.column("v").equalTo("a")))
            .build();
    hub.execute(ITEM, ROWS);
    pair().synchronize(scope);
    hub.provider().migrate(() -> hub.execute(hub.factory().renameTable("item", "article")));

    assertRefused(scope, "item", "renamed to article");

    assertThat(member.structure().hasTable("article")).isFalse();
  }

  @Test
  void scopeThatNamesWhatHasBeenDroppedGoesOn() {
    Scope scope =
        Scope.builder("old")
            .table("item", t -> t.onlyColumns("v", "note"))
            .table("parent", t -> t.excludeColumns("v"))
            .build();
    hub.execute(ITEM, PARENT, ADD_NOTE);
    pair().synchronize(scope);
    hub.provider()
        .migrate(() -> hub.execute("ALTER TABLE item DROP COLUMN note", "DROP TABLE parent", ROWS));

    assertThat(pair().synchronize(scope).downloadedRows()).isEqualTo(2);
    assertThat(between(newMember(), hub).synchronize(scope).downloadedRows()).isEqualTo(2);
  }

  private static void rename(TestDatabase database, String from, String to) {
    database
        .provider()
        .migrate(() -> database.execute(database.factory().renameColumn("item", from, to)));
  }
}
