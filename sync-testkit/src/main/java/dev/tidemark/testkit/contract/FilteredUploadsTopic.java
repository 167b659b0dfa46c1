package dev.tidemark.testkit.contract;

import static dev.tidemark.api.Filter.column;
import static dev.tidemark.testkit.TestDatabase.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.Conflict;
import dev.tidemark.api.Resolution;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a filtered member may write, and what becomes of the rest. */
abstract class FilteredUploadsTopic extends SliceTopic {
  @Test
  void writesWithinTheFilterArrive() {
    startAsSeven();
    member.execute(
        "INSERT INTO customer VALUES (4, 7, 'c4')", "INSERT INTO orders VALUES (14, 4, 'o4')",
        "UPDATE entry SET up = 14 WHERE id = 21", "DELETE FROM remark WHERE id = 32");

    SyncResult result = sync(SEVEN);

    assertThat(result.uploadedRows()).isEqualTo(4);
    assertThat(result.downloadedRows() + result.conflictCount()).isZero();
    assertHolds(member, SEVEN, 1, 2, 4, 11, 12, 14, 21, 22, 31);
    assertThat(ids(hub, "remark")).containsExactly(31, 33);
  }

  @Test
  void clashWithinTheFilterIsAnOrdinaryConflict() {
    startAsSeven();
    member.execute("UPDATE orders SET v = 'member' WHERE id = 11");
    hub.execute("UPDATE orders SET v = 'hub' WHERE id = 11");

    assertThat(sync(SEVEN).conflictCount()).isOne();

    assertThat(member.value("SELECT v FROM orders WHERE id = 11")).isEqualTo("hub");
    assertHolds(member, SEVEN, 1, 2, 11, 12, 21, 22, 31, 32);
  }

  @Test
  void insertForAnotherTenantIsRejectedWithItsChildren() {
    startAsSeven();
    member.execute(
        "INSERT INTO customer VALUES (4, 8, 'planted')",
        "INSERT INTO orders VALUES (14, 4, 'below')");

    assertThat(sync(SEVEN).conflictCount()).isEqualTo(2);

    assertThat(turnedAway(hub)).containsExactlyInAnyOrder("planted", "below");
    assertThat(ids(hub)).hasSize(12);
    assertHolds(member, SEVEN, 1, 2, 11, 12, 21, 22, 31, 32);
  }

  @Test
  void editThatWouldLeaveTheFilterIsRejectedAndUndone() {
    startAsSeven();
    member.execute("UPDATE customer SET rep = 8, v = 'given away' WHERE id = 2");

    assertThat(sync(SEVEN).conflictCount()).isOne();

    assertThat(turnedAway(hub)).containsExactly("given away");
    assertThat(hub.rows("SELECT rep, v FROM customer WHERE id = 2")).containsExactly(row(7, "c2"));
    assertHolds(member, SEVEN, 1, 2, 11, 12, 21, 22, 31, 32);
  }

  @Test
  void rowOfAnotherTenantCanBeNeitherReplacedNorSeen() {
    startAsSeven();
    member.execute(
        "INSERT INTO customer VALUES (3, 7, 'taken')",
        "INSERT INTO orders VALUES (14, 3, 'below')");
    List<Conflict> asked = new ArrayList<>();
    Tap tap = new Tap();

    over(linkToHub().tap(tap))
        .withConflictResolver(conflict -> {
          asked.add(conflict);
          return Resolution.local();
        })
        .synchronize(SEVEN);

    assertThat(asked).isEmpty();
    assertThat(tap.values()).doesNotContain("c3", 8L, 13L);
    assertThat(turnedAway(hub)).containsExactlyInAnyOrder("taken", "below");
    assertThat(hub.rows("SELECT rep, v FROM customer WHERE id = 3")).containsExactly(row(8, "c3"));
    assertHolds(member, SEVEN, 1, 2, 11, 12, 21, 22, 31, 32);
  }

  @Test
  void unsentWritesToRowsThatLeftAreLoggedAtTheHub() {
    startAsSeven();
    member.execute(
        "UPDATE customer SET v = 'edit' WHERE id = 2",
        "INSERT INTO orders VALUES (14, 2, 'insert')",
        "DELETE FROM remark WHERE id = 32");
    hub.execute("UPDATE customer SET rep = 8 WHERE id = 2");

    assertThat(sync(SEVEN).conflictCount()).isEqualTo(3);

    assertThat(turnedAway(hub)).containsExactlyInAnyOrder("edit", "insert", null);
    assertThat(ids(hub)).hasSize(12);
    assertHolds(member, SEVEN, 1, 11, 21, 31);
  }

  @Test
  void unsentEditThatAnEvictionMeetsIsLoggedAtTheMember() {
    startAsSeven();
    member.execute("UPDATE entry SET v = 'edit' WHERE id = 22");
    hub.execute("UPDATE customer SET rep = 8 WHERE id = 2");

    SyncResult result = pair().withDirection(SyncDirection.DOWNLOAD).synchronize(SEVEN);

    assertThat(result.conflictCount()).isOne();
    assertThat(turnedAway(member)).containsExactly("edit");
    sync(SEVEN);
    assertThat(ids(hub)).hasSize(12);
    assertHolds(member, SEVEN, 1, 11, 21, 31);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "ON DELETE CASCADE", "ON DELETE SET NULL"})
  void evictionWaitsUntilAnUnsentChildHasBeenOffered(String action) {
    createCustomers(action);
    sync(SEVEN);
    member.execute("INSERT INTO orders VALUES (14, 2, 'insert')");
    hub.execute("UPDATE customer SET rep = 8 WHERE id = 2");

    SyncResult result = pair().withDirection(SyncDirection.DOWNLOAD).synchronize(SEVEN);

    assertThat(result.parkedRows()).isOne();
    assertThat(member.number("SELECT up FROM orders WHERE id = 14")).isEqualTo(2);
    sync(SEVEN);
    assertThat(turnedAway(hub)).containsExactly("insert");
    assertThat(hub.column("SELECT up FROM orders")).hasSize(3).doesNotContainNull();
    assertThat(ids(hub)).hasSize(12);
    assertHolds(member, SEVEN, 1, 11, 21, 31);
  }

  @Test
  void unsentEditIsLoggedWhenTheParameterChanges() {
    startAsSeven();
    member.execute("UPDATE orders SET v = 'edit' WHERE id = 11");

    assertThat(sync(EIGHT).conflictCount()).isOne();

    assertThat(turnedAway(hub)).containsExactly("edit");
    assertHolds(member, EIGHT, 3, 13, 23, 33);
  }

  @Test
  void rowsThatAMemberHeldBeforeItsFirstSyncAreCheckedToo() {
    createCustomers();
    member.execute(
        "CREATE TABLE customer (id {int} PRIMARY KEY, rep {int}, v {text(40)})",
        "INSERT INTO customer VALUES (1, 7, 'c1'), (4, 7, 'own'), (5, 8, 'foreign')");

    sync(SEVEN);

    assertThat(ids(hub, "customer")).containsExactly(1, 2, 3, 4);
    assertThat(Stream.concat(turnedAway(hub).stream(), turnedAway(member).stream()))
        .containsExactly("foreign");
    assertHolds(member, SEVEN, 1, 2, 4, 11, 12, 21, 22, 31, 32);
  }

  @Test
  void errorNamesNoRowThatAnotherTenantsBrokenUploadLeftBehind() {
    Scope own =
        Scope.builder("own")
            .table("doc", t -> t.where(column("rep").equalToParameter("rep")))
            .build();
    String doc = "CREATE TABLE doc (id {int} PRIMARY KEY, rep {int}, v {int}%s)";
    TestDatabase other = newMember();
    hub.execute(doc.formatted(" CHECK (v > 0)"));
    List.of(member, other).forEach(each -> each.execute(doc.formatted("")));
    sync(own.withParameter("rep", 8));
    sync(other, own.withParameter("rep", 7));
    member.execute("INSERT INTO doc VALUES (4711, 8, 0), (4712, 8, 1), (4713, 8, 1)");
    SyncOrchestrator broken =
        over(linkToHub().failAfterBatches(2))
            .withApplyMode(ApplyMode.BATCHED)
            .withBatchBytes(ROW_BY_ROW);
    assertThatThrownBy(() -> broken.synchronize(own.withParameter("rep", 8)))
        .hasMessageContaining(FaultyLink.MESSAGE);
    other.execute("INSERT INTO doc VALUES (4999, 7, 0)");

    assertThatThrownBy(
            () -> between(other, hub).withFailureLimit(0).synchronize(own.withParameter("rep", 7)))
        .hasMessageContaining("4999")
        .hasMessageNotContaining("4711");
  }

  @Test
  void clashWithAnotherTenantsUniqueValueShowsTheMemberNothingOfThatRow() {
    hub.execute(
        "CREATE TABLE item (id {int} PRIMARY KEY, rep {int}, code {int} NOT NULL UNIQUE, v {text(40)})",
        "INSERT INTO item VALUES (1, 7, 50, 'own'), (2, 8, 60, 'secret')");
    Scope scope =
        Scope.builder("items").table("item", t -> t.where(column("rep").equalTo(7))).build();
    sync(scope);
    member.execute("INSERT INTO item VALUES (3, 7, 60, 'new')");

    assertThat(tapped(scope)).doesNotContain(2L, "secret");

    assertThat(hub.provider().parkedRows().list()).hasSize(1);
    assertThat(member.provider().parkedRows().list()).isEmpty();
    assertThat(ids(member, "item")).containsExactly(1, 3);
  }
}
