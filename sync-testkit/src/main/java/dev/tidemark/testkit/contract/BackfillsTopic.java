package dev.tidemark.testkit.contract;

import static dev.tidemark.testkit.TestDatabase.row;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Filter;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncResult;
import dev.tidemark.testkit.Capability;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Filling a new column where that is not simple: it refers to rows, clashes, or is refused. */
abstract class BackfillsTopic extends Topic {
  private static final String ROWS = "INSERT INTO item VALUES (1, 'a'), (2, 'b')";
  private static final String ADD_NOTE = "ALTER TABLE item ADD note {text(20)}";
  private static final String NOTES = "SELECT id, v, note FROM item ORDER BY id";
  private static final String PICKY =
      "CREATE TABLE item (id {int} PRIMARY KEY, v {text(200)} CHECK (v <> 'bad'))";

  @ParameterizedTest
  @EnumSource(Side.class)
  void newColumnMayReferToNewRows(Side side) {
    start(ITEM, ROWS);
    onBoth(PARENT, "ALTER TABLE item ADD parent_id {int} REFERENCES parent (id)");
    at(side).execute("INSERT INTO parent VALUES (7, 'new')", "UPDATE item SET parent_id = 7");
    at(side.other()).execute("UPDATE item SET v = 'offline' WHERE id = 2");

    assertThat(sync().conflictCount()).isZero();

    assertThat(hub.rows("SELECT v, parent_id FROM item ORDER BY id"))
        .containsExactly(row("a", 7), row("offline", 7));
    assertConverged("item", "parent");
  }

  @Test
  void laterMemberThatFilledItTooHasItsValueLoggedAndKeepsItsOthers() {
    TestDatabase first = newMember();
    start(ITEM, ROWS);
    hub.execute(ADD_NOTE, "UPDATE item SET note = 'hub' WHERE id = 1");
    sync(first);
    member.execute(ADD_NOTE, "UPDATE item SET note = 'member'", "UPDATE item SET v = 'edited'");

    assertThat(syncStar()).isOne();

    assertThat(hub.rows(NOTES))
        .containsExactly(row(1, "edited", "hub"), row(2, "edited", "member"));
    assertThat(loggedNotes(member)).containsExactly("member");
    assertConverged("item");
  }

  @Test
  void filterCanReadTheNewColumn() {
    start(ITEM, ROWS);
    hub.execute(ADD_NOTE, "UPDATE item SET note = 'mine' WHERE id = 1");
    member.execute("UPDATE item SET v = 'edited' WHERE id = 1");

    SyncResult result =
        pair()
            .synchronize(
                Scope.builder("all")
                    .table("item", t -> t.where(Filter.column("note").equalTo("mine")))
                    .build());

    assertThat(result.conflictCount()).isZero();
    assertThat(member.rows(NOTES)).containsExactly(row(1, "edited", "mine"));
  }

  @Test
  void uploadAloneIsRefusedRatherThanSendBlanks() {
    start(ITEM, ROWS);
    onBoth(ADD_NOTE);
    hub.execute("UPDATE item SET note = 'hub'");
    member.execute("UPDATE item SET v = 'edited'");

    assertThatThrownBy(() -> pair().withDirection(SyncDirection.UPLOAD).synchronize(ALL))
        .isInstanceOf(ScopeException.class)
        .hasMessageContaining("Sync both ways once");

    sync();
    assertThat(hub.rows(NOTES)).containsExactly(row(1, "edited", "hub"), row(2, "edited", "hub"));
  }

  @Test
  void syncThatIsCutBeforeItLosesNothing() {
    start(ITEM, ROWS);
    hub.execute(ADD_NOTE, "UPDATE item SET note = 'hub'");
    member.execute("UPDATE item SET v = 'edited'");
    assertCut(over(linkToHub().failAfter(FaultyLink.Call.APPLY)));
    member.execute("UPDATE item SET v = 'again' WHERE id = 1");

    assertThat(sync().conflictCount()).isZero();

    assertThat(hub.rows(NOTES)).containsExactly(row(1, "again", "hub"), row(2, "edited", "hub"));
    assertConverged("item");
  }

  @Test
  void rowsThatAreParkedMeanwhileStopNothingAndGetTheColumn() {
    member.execute(PICKY);
    start(ITEM, ROWS);
    hub.execute("UPDATE item SET v = 'bad' WHERE id = 2", "INSERT INTO item VALUES (3, 'bad')");
    sync();
    hub.execute(
        "ALTER TABLE item ADD note {text(20)} DEFAULT 'x' NOT NULL",
        "UPDATE item SET note = 'hub'");
    assertThat(sync().parkedRows()).isEqualTo(2);

    member
        .provider()
        .migrate(() ->
            member.execute(
                "CREATE TABLE parent (id {int}, v {text(200)}, note {text(20)})",
                "INSERT INTO parent SELECT id, v, note FROM item",
                "DROP TABLE item",
                ITEM,
                ADD_NOTE,
                "INSERT INTO item SELECT id, v, note FROM parent",
                "DROP TABLE parent"));
    sync();

    assertThat(member.rows(NOTES))
        .containsExactly(row(1, "a", "hub"), row(2, "bad", "hub"), row(3, "bad", "hub"));
    assertConverged("item");
  }

  @Test
  void valueThatIsRefusedIsLoggedAndParkedUntilItFits() {
    member.factory().assume(Capability.ENFORCED_LENGTHS);
    start(ITEM, ROWS);
    member.execute("ALTER TABLE item ADD note {text(2)}");
    hub.execute(
        ADD_NOTE,
        "UPDATE item SET note = 'too long' WHERE id = 1",
        "UPDATE item SET note = 'ok' WHERE id = 2");

    assertThat(sync().parkedRows()).isOne();

    assertThat(member.rows(NOTES)).containsExactly(row(1, "a", null), row(2, "b", "ok"));
    member.execute(member.factory().changeType("item", "note", "{text(20)}"));
    sync();
    assertThat(hub.value("SELECT note FROM item WHERE id = 1")).isEqualTo("too long");
    assertConverged("item");
  }

  @Test
  void columnThatIsDroppedAndAddedAgainIsEmptiedAtAnAbsentMember() {
    TestDatabase present = newMember();
    start(ITEM, ROWS, ADD_NOTE, "UPDATE item SET note = 'old'");
    for (TestDatabase each : List.of(hub, present)) {
      each.provider().migrate(() -> each.execute("ALTER TABLE item DROP COLUMN note"));
      each.execute(ADD_NOTE);
    }
    sync(present);

    syncStar();

    assertThat(member.column("SELECT note FROM item")).containsOnlyNulls();
    assertConverged("item");
  }

  private static List<Object> loggedNotes(TestDatabase database) {
    return database.provider().conflictLog().list().stream()
        .map(entry -> requireNonNull(entry.loser().orElseThrow().get("note")))
        .toList();
  }
}
