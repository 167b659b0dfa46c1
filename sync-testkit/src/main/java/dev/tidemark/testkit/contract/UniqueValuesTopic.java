package dev.tidemark.testkit.contract;

import static dev.tidemark.testkit.TestDatabase.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.Row;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncResult;
import dev.tidemark.testkit.Capability;
import dev.tidemark.testkit.TestDatabase;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Unique values that move between rows, or that two replicas claim. */
abstract class UniqueValuesTopic extends Topic {
  private static final String UNIQUE_PARENT =
      "CREATE TABLE parent (id {int} PRIMARY KEY, code {int} NOT NULL UNIQUE)";
  private static final String CODES = "SELECT id, code FROM parent ORDER BY id";

  // More than a pass may park.
  private static final int MANY = 2000;

  @ParameterizedTest
  @EnumSource(Side.class)
  void newRowTakesTheValueOfADeletedOne(Side writer) {
    start(UNIQUE_PARENT, "INSERT INTO parent VALUES (2, 10)");

    at(writer).execute("DELETE FROM parent", "INSERT INTO parent VALUES (1, 10)");
    sync();

    assertThat(at(writer.other()).rows(CODES)).containsExactly(row(1, 10));
    assertConverged("parent");
  }

  @ParameterizedTest
  @CsvSource({"LOCAL, ATOMIC, 2000000", "REMOTE, ATOMIC, 1", "LOCAL, BATCHED, 1"})
  void rowsSwapValuesWithoutLosingTheirChildren(Side writer, ApplyMode mode, long batchBytes) {
    start(
        UNIQUE_PARENT,
        child("ON DELETE CASCADE"),
        "INSERT INTO parent VALUES (1, 10), (2, 20)",
        "INSERT INTO child VALUES (1, 1), (2, 2)");
    at(writer).execute("UPDATE parent SET code = -code", "UPDATE parent SET code = 30 + code");

    SyncResult result = pair().withApplyMode(mode).withBatchBytes(batchBytes).synchronize(ALL);

    assertThat(result.sentRows()).isEqualTo(2);
    assertThat(at(writer.other()).rows(CODES)).containsExactly(row(1, 20), row(2, 10));
    assertThat(at(writer.other()).count("child")).isEqualTo(2);
    assertConverged("parent", "child");
  }

  @Test
  void threeRowsRotateTheirText() {
    start(
        "CREATE TABLE item (id {int} PRIMARY KEY, v {text(1)} NOT NULL UNIQUE)",
        "INSERT INTO item VALUES (1, 'a'), (2, 'b'), (3, 'c')");
    member.execute(
        "UPDATE item SET v = 'z' WHERE id = 1",
        "UPDATE item SET v = 'a' WHERE id = 3",
        "UPDATE item SET v = 'c' WHERE id = 2",
        "UPDATE item SET v = 'b' WHERE id = 1");

    sync();

    assertThat(hub.rows(ITEMS)).containsExactly(row(1, "b"), row(2, "c"), row(3, "a"));
    assertConverged("item");
  }

  @ParameterizedTest(name = "code = {0}")
  @ValueSource(strings = {"id + 1", "id - 1", MANY + " + 1 - id"})
  void thousandsOfRowsShiftOrSwapTheirValues(String newCode) {
    hub.execute(UNIQUE_PARENT);
    hub.fill("INSERT INTO parent VALUES (?, ?)", 1, MANY, i -> List.of(i, i));
    sync();
    member.execute("UPDATE parent SET code = -code", "UPDATE parent SET code = " + newCode);

    SyncResult result = pair().withBatchBytes(20_000).synchronize(ALL);

    assertThat(result.uploadedRows()).isEqualTo(MANY);
    assertConverged("parent");
  }

  @ParameterizedTest
  @CsvSource({"1, 2", "2, 1"})
  void flagMovesUnderAPartialIndex(int from, int to) {
    hub.factory().assume(Capability.PARTIAL_INDEXES);
    start(
        "CREATE TABLE card (id {int} PRIMARY KEY, holder {int} NOT NULL, main {int} NOT NULL)",
        "CREATE UNIQUE INDEX card_main ON card (holder) WHERE main = 1",
        "INSERT INTO card VALUES (%d, 7, 1), (%d, 7, 0)".formatted(from, to));

    member.execute("UPDATE card SET main = 0", "UPDATE card SET main = 1 WHERE id = " + to);
    sync();

    assertThat(hub.number("SELECT id FROM card WHERE main = 1")).isEqualTo(to);
    assertConverged("card");
  }

  @Test
  void valueClaimedByTwoMembersIsReportedWithBothRows() {
    TestDatabase second = newMember();
    start("CREATE TABLE task (id {uuid} NOT NULL PRIMARY KEY, code {int} NOT NULL UNIQUE)");
    UUID early = new UUID(1, 1);
    UUID late = new UUID(2, 2);
    member.update("INSERT INTO task VALUES (?, 7)", early);
    second.update("INSERT INTO task VALUES (?, 7), (?, 8)", late, new UUID(3, 3));

    syncStar();

    assertThat(hub.provider().parkedRows().list())
        .singleElement()
        .satisfies(parked -> {
          assertThat(parked.row().map(Row::values)).contains(row(late, 7));
          assertThat(parked.blockingRow().map(Row::values)).contains(row(early, 7));
        });
    assertThat(member.column("SELECT code FROM task ORDER BY code")).containsExactly(7L, 8L);
    assertThat(second.value("SELECT id FROM task WHERE code = 7")).isEqualTo(late);
    assertIdle(between(second, hub), ALL);

    second.execute("UPDATE task SET code = 9 WHERE code = 7");
    sync(second);
    sync();

    assertThat(hub.count("task")).isEqualTo(3);
    assertConverged("task");
  }
}
