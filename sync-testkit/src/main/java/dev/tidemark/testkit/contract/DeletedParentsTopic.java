package dev.tidemark.testkit.contract;

import static dev.tidemark.testkit.TestDatabase.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.LoggedConflict;
import dev.tidemark.api.Resolution;
import dev.tidemark.api.Row;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** One side deletes a parent while the other gives it a child. */
abstract class DeletedParentsTopic extends Topic {
  private static final String CASCADE = "ON DELETE CASCADE";

  static Stream<Arguments> clashes() {
    List<Arguments> clashes = new ArrayList<>();
    for (Side deleter : Side.values()) {
      for (Policy policy : Policy.values()) {
        clashes.add(Arguments.of(deleter, policy, CASCADE));
        clashes.add(Arguments.of(deleter, policy, "ON DELETE NO ACTION"));
      }
    }
    return clashes.stream();
  }

  @ParameterizedTest(name = "{0} deletes, {1}, {2}")
  @MethodSource("clashes")
  void newChildIsAReportedConflict(Side deleter, Policy policy, String action) {
    start(PARENT, child(action), "INSERT INTO parent VALUES (1, 'a')");
    policy.write(side ->
        at(side)
            .execute(side == deleter ? "DELETE FROM parent" : "INSERT INTO child VALUES (7, 1)"));

    SyncResult result = pair().withConflictResolver(policy.resolver).synchronize(ALL);

    assertThat(result.conflictCount()).isPositive();
    List<LoggedConflict> log = at(deleter.other()).provider().conflictLog().list();
    assertThat(log).extracting(LoggedConflict::kind).containsOnly(ConflictKind.PARENT_DELETED);
    if (policy.winner == deleter) {
      assertThat(hub.count("parent") + hub.count("child")).isZero();
      assertThat(log).map(entry -> entry.loser().map(Row::values)).contains(Optional.of(row(7, 1)));
    } else {
      assertThat(hub.rows("SELECT * FROM parent")).containsExactly(row(1, "a"));
      assertThat(hub.rows("SELECT * FROM child")).containsExactly(row(7, 1));
    }
    assertConverged("parent", "child");
  }

  @Test
  void cascadeReachesAThirdReplicaAndSparesTheChildThatItNeverSaw() {
    TestDatabase third = newMember();
    start(
        PARENT,
        child(CASCADE),
        "INSERT INTO parent VALUES (1, 'disputed'), (2, 'undisputed')",
        "INSERT INTO child VALUES (1, 1), (2, 2)");
    member.execute("DELETE FROM parent");
    assertThat(member.count("child")).isZero();
    hub.execute("INSERT INTO child VALUES (3, 1)");

    assertThat(syncStar()).isOne();

    assertThat(third.column("SELECT id FROM parent")).containsExactly(1L);
    assertThat(third.column("SELECT id FROM child")).contains(3L).doesNotContain(2L);
    assertConverged("parent", "child");
  }

  @ParameterizedTest
  @EnumSource(Side.class)
  void childMovedUnderADeletedParentIsNotLostSilently(Side deleter) {
    start(
        PARENT,
        child(CASCADE),
        "INSERT INTO parent VALUES (1, 'a'), (2, 'b')",
        "INSERT INTO child VALUES (7, 2)");
    at(deleter).execute("DELETE FROM parent WHERE id = 1");
    at(deleter.other()).execute("UPDATE child SET parent_id = 1");

    assertThat(favouring(deleter.other()).synchronize(ALL).conflictCount()).isPositive();

    assertThat(hub.rows("SELECT * FROM child")).containsExactly(row(7, 1));
    assertConverged("parent", "child");
  }

  @ParameterizedTest
  @CsvSource({"LOCAL, LOCAL", "LOCAL, REMOTE", "REMOTE, LOCAL", "REMOTE, REMOTE"})
  void newGrandchildIsKeptOrLoggedWithItsAncestors(Side deleter, Side winner) {
    start(
        PARENT,
        child(CASCADE),
        "CREATE TABLE toy (id {int} PRIMARY KEY, child_id {int} NOT NULL,"
            + " FOREIGN KEY (child_id) REFERENCES child (id) ON DELETE CASCADE)",
        "INSERT INTO parent VALUES (1, 'a')",
        "INSERT INTO child VALUES (2, 1)");
    at(deleter).execute("DELETE FROM parent");
    at(deleter.other()).execute("INSERT INTO toy VALUES (3, 2)");

    assertThat(favouring(winner).synchronize(ALL).conflictCount()).isPositive();

    assertThat(Stream.of("parent", "child", "toy").map(hub::count))
        .containsOnly(winner == deleter ? 0L : 1L);
    if (winner == deleter) {
      assertThat(at(deleter.other()).provider().conflictLog().list())
          .map(entry -> entry.loser().map(Row::values))
          .contains(Optional.of(row(3, 2)));
    }
    assertConverged("parent", "child", "toy");
  }

  @ParameterizedTest
  @EnumSource(Side.class)
  void winningDeleteLeavesTheNewChildOfASetNullKey(Side deleter) {
    start(PARENT, child("ON DELETE SET NULL"), "INSERT INTO parent VALUES (1, 'a')");
    at(deleter).execute("DELETE FROM parent");
    at(deleter.other()).execute("INSERT INTO child VALUES (7, 1)");

    assertThat(favouring(deleter).synchronize(ALL).conflictCount()).isPositive();

    assertThat(hub.rows("SELECT * FROM child")).containsExactly(row(7, null));
    assertConverged("parent", "child");
  }

  private SyncOrchestrator favouring(Side winner) {
    return pair().withConflictResolver(conflict -> new Resolution.Pick(winner));
  }
}
