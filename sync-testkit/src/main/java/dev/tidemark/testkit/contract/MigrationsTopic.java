package dev.tidemark.testkit.contract;

import static dev.tidemark.testkit.TestDatabase.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.ScopeException;
import dev.tidemark.api.Side;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncBusyException;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.SyncResult;
import dev.tidemark.testkit.TestDatabase;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Migrations that run while a table's tracking is lifted. */
abstract class MigrationsTopic extends SliceTopic {
  private static final String ROWS =
      "INSERT INTO item VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd')";
  private static final String LONG_TEXT = "long ".repeat(20);

  @Test
  void runsOnADatabaseThatIsNotProvisioned() {
    hub.provider().migrate(() -> hub.execute(ITEM));

    assertThat(hub.structure().hasTable("item")).isTrue();
    assertThat(hub.provider().status().id()).isEmpty();
  }

  @Test
  void thatWritesNothingSendsNothing() {
    start(ITEM, ROWS, "UPDATE item SET v = '" + LONG_TEXT + "' WHERE id = 1");
    List<String> objects = hub.structure().objects();

    hub.provider().migrate(() -> {});

    assertThat(hub.structure().objects()).isEqualTo(objects);
    assertConverged("item");
  }

  @ParameterizedTest
  @EnumSource(Side.class)
  void writesBeforeDuringAndAfterAllArrive(Side side) {
    start(
        ITEM,
        ROWS,
        "ALTER TABLE item ADD old {int}",
        "UPDATE item SET v = '" + LONG_TEXT + "' WHERE id = 2");
    TestDatabase database = at(side);
    database.execute("DELETE FROM item WHERE id = 1");

    database
        .provider()
        .migrate(
            List.of("ITEM"),
            () ->
                database.execute(
                    "ALTER TABLE item DROP COLUMN old",
                    "UPDATE item SET v = '" + LONG_TEXT + "er' WHERE id = 2",
                    "DELETE FROM item WHERE id = 3",
                    "INSERT INTO item VALUES (5, 'during')"));
    database.execute("INSERT INTO item VALUES (6, 'after')");

    assertThat(sync().sentRows()).isEqualTo(5);
    assertThat(at(side.other()).rows(ITEMS))
        .containsExactly(row(2, LONG_TEXT + "er"), row(4, "d"), row(5, "during"), row(6, "after"));
    assertIdle(pair(), ALL);
  }

  @Test
  void tableThatIsBuiltAnewKeepsItsHistory() {
    start(ITEM, ROWS);
    member.execute("UPDATE item SET v = 'edited' WHERE id = 1");

    hub.provider()
        .migrate(() ->
            hub.execute(
                PARENT,
                "INSERT INTO parent SELECT id, v FROM item",
                "DROP TABLE item",
                "CREATE TABLE item (id {bigint} PRIMARY KEY, v {text(400)}, note {text(9)})",
                "INSERT INTO item SELECT id, v, 'filled' FROM parent WHERE id < 4",
                "DROP TABLE parent"));

    assertThat(sync().conflictCount()).isZero();
    assertThat(member.rows("SELECT id, v, note FROM item ORDER BY id"))
        .containsExactly(row(1, "edited", "filled"), row(2, "b", "filled"), row(3, "c", "filled"));
    assertConverged("item");
  }

  @Test
  void rowsThatItMovesChangeSlices() {
    startAsSeven();

    hub.provider()
        .migrate(() ->
            hub.execute(
                "UPDATE customer SET rep = 15 - rep WHERE id > 1",
                "DELETE FROM remark WHERE id = 31"));
    sync(SEVEN);

    assertHolds(member, SEVEN, 1, 3, 11, 13, 21, 23, 33);
  }

  @Test
  void filteredColumnCanChangeItsKindWhileAMoveIsPending() {
    startAsSeven();
    hub.execute("UPDATE customer SET rep = 8 WHERE id = 2");

    hub.provider()
        .migrate(() -> hub.execute(hub.factory().changeType("customer", "rep", "{decimal(9, 1)}")));
    sync(SEVEN);
    assertThat(ids(member)).containsExactly(1, 11, 21, 31);
    hub.execute("UPDATE customer SET rep = 6.9 WHERE id = 3");
    sync(SEVEN);
    hub.execute("UPDATE customer SET rep = 8 WHERE id = 3");

    assertThat(tapped(SEVEN)).isEmpty();
  }

  @Test
  void thatFailsStopsTheSyncAndLosesNoWrite() {
    start(ITEM, ROWS);
    Exception failure = new IOException("no such script");

    assertThatThrownBy(() ->
            hub.provider()
                .migrate(() -> {
                  hub.execute("DELETE FROM item WHERE id = 1");
                  throw failure;
                }))
        .isInstanceOf(StoreException.class)
        .hasCause(failure);
    assertThatThrownBy(() -> pair().withRetries(0).synchronize(ALL))
        .isInstanceOf(SyncBusyException.class)
        .hasMessageContaining("restoreTracking");
    hub.provider().restoreTracking();

    assertThat(sync().downloadedRows()).isOne();
    assertConverged("item");
  }

  @Test
  void stopsSyncsOfItsOwnTablesOnly() {
    hub.execute(ITEM, ROWS, PARENT);
    sync(scopeOf("item"));
    sync(scopeOf("parent"));
    member.execute("INSERT INTO parent VALUES (1, 'goes on')");

    hub.provider()
        .migrate(
            List.of("item"),
            () -> {
              assertThatThrownBy(() -> pair().withRetries(0).synchronize(scopeOf("item")))
                  .isInstanceOf(SyncBusyException.class)
                  .hasMessageContaining("being migrated");
              assertThatThrownBy(() -> pair().withRetries(0).repair(scopeOf("item"), Side.REMOTE))
                  .isInstanceOf(SyncBusyException.class);
              assertThat(sync(scopeOf("parent")).uploadedRows()).isOne();
            });

    assertConverged(scopeOf("item"), "item");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anotherProcessCanTakeOver(boolean byMigrating) {
    start(ITEM, ROWS);
    SyncProvider successor = hub.newProvider();

    hub.provider()
        .migrate(() -> {
          hub.execute("DELETE FROM item WHERE id = 1");
          if (byMigrating) {
            successor.migrate(() -> {});
          } else {
            successor.restoreTracking();
          }
          assertThat(sync().downloadedRows()).isOne();
          hub.execute("DELETE FROM item WHERE id = 2");
        });

    assertThat(sync().downloadedRows()).isOne();
    assertConverged("item");
  }

  @Test
  void doesNotHideThatTriggersWereLost() {
    start(ITEM, ROWS);
    hub.factory().dropTrackingTrigger(hub, "item");

    assertThatThrownBy(() -> hub.provider().migrate(() -> hub.execute(PARENT)))
        .isInstanceOf(ScopeException.class)
        .hasMessageContaining("dropped or disabled");

    assertThat(hub.structure().hasTable("parent")).isFalse();
  }

  @Test
  void widenedKeyKeepsItsHistory() {
    String narrow = "CREATE TABLE item (id {text(2)} PRIMARY KEY, v {text(200)})";
    start(narrow, "INSERT INTO item VALUES ('a', 'a'), ('b', 'b')");
    member.execute("DELETE FROM item WHERE id = 'a'");
    for (TestDatabase each : List.of(hub, member)) {
      each.provider()
          .migrate(() ->
              each.execute(
                  "CREATE TABLE parent (id {text(2)}, v {text(200)})",
                  "INSERT INTO parent SELECT id, v FROM item",
                  "DROP TABLE item",
                  narrow.replace("(2)", "(40)"),
                  "INSERT INTO item SELECT id, v FROM parent",
                  "DROP TABLE parent",
                  each.equals(hub)
                      ? "INSERT INTO item VALUES ('a long key', 'c')"
                      : "DELETE FROM item WHERE id = 'b'"));
    }
    hub.execute("INSERT INTO item VALUES ('a much longer key', 'd')");

    assertThat(sync().sentRows()).isEqualTo(4);

    assertThat(member.column("SELECT v FROM item ORDER BY v")).containsExactly("c", "d");
    assertConverged("item");
  }

  @Test
  void renamedKeyAndForeignKeyKeepTheirHistory() {
    start(
        PARENT,
        CHILD,
        "INSERT INTO parent VALUES (1, 'a'), (2, 'b')",
        "INSERT INTO child VALUES (1, 1)");
    member.execute("DELETE FROM parent WHERE id = 2", "UPDATE parent SET v = 'edited'");
    for (TestDatabase each : List.of(hub, member)) {
      each.provider()
          .migrate(() -> {
            each.execute(each.factory().renameColumn("parent", "id", "code"));
            each.execute(each.factory().renameColumn("child", "parent_id", "up"));
          });
    }

    assertThat(sync().conflictCount()).isZero();

    assertThat(hub.rows("SELECT code, v FROM parent")).containsExactly(row(1, "edited"));
    assertConverged("parent", "child");
  }

  @Test
  void changedKeyMovesNoRowUntilBothSidesHaveIt() {
    String columns = "id {int} NOT NULL, v {text(200)} NOT NULL";
    start("CREATE TABLE item (" + columns + ", PRIMARY KEY (id))", ROWS);
    member.execute("INSERT INTO item VALUES (5, 'unsent')");
    hub.provider().migrate(() -> hub.execute(hub.factory().changePrimaryKey("item", columns, "v")));
    hub.execute("INSERT INTO item VALUES (1, 'second with this id')");

    assertRefused(ALL, "item", "primary key");
    assertThat(member.count("item")).isEqualTo(5);

    member
        .provider()
        .migrate(() -> member.execute(member.factory().changePrimaryKey("item", columns, "v")));
    SyncResult result = sync();
    assertThat(result.conflictCount()).isZero();
    assertThat(result.oneSidedRows()).hasSize(2);
    assertThat(hub.count("item")).isEqualTo(6);
    assertConverged("item");
  }
}
