package dev.tidemark.testkit.contract;

import static dev.tidemark.testkit.TestDatabase.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.Row;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncResult;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every kind of clash on one row, under every built-in resolver. */
abstract class ConflictsTopic extends Topic {
  private static final String DELETE = "DELETE FROM item";

  @BeforeEach
  final void startWithOneItem() {
    start(ITEM, "INSERT INTO item VALUES (1, 'old')");
  }

  @ParameterizedTest
  @EnumSource(Policy.class)
  void bothUpdate(Policy policy) {
    assertSettled(policy, ConflictKind.UPDATE_UPDATE, 1, ConflictsTopic::update);
  }

  @ParameterizedTest
  @EnumSource(Policy.class)
  void memberUpdatesWhatTheHubDeletes(Policy policy) {
    assertSettled(
        policy, ConflictKind.UPDATE_DELETE, 1, side -> side == Side.LOCAL ? update(side) : DELETE);
  }

  @ParameterizedTest
  @EnumSource(Policy.class)
  void memberDeletesWhatTheHubUpdates(Policy policy) {
    assertSettled(
        policy, ConflictKind.UPDATE_DELETE, 1, side -> side == Side.LOCAL ? DELETE : update(side));
  }

  @ParameterizedTest
  @EnumSource(Policy.class)
  void bothInsert(Policy policy) {
    assertSettled(
        policy,
        ConflictKind.INSERT_INSERT,
        2,
        side -> "INSERT INTO item VALUES (2, '" + side + "')");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"UPDATE item SET v = 'same'", "INSERT INTO item VALUES (2, 'same')", DELETE})
  void equalWritesNeitherConflictNorWrite(String write) {
    onBoth(write);

    SyncResult result = sync();

    assertThat(result.conflictCount()).isZero();
    assertThat(result.uploadedRows() + result.downloadedRows()).isZero();
    assertConverged("item");
  }

  @ParameterizedTest
  @EnumSource(Side.class)
  void editAfterASettledConflictIsNoNewConflict(Side writer) {
    hub.execute(update(Side.REMOTE));
    member.execute(update(Side.LOCAL));
    assertThat(sync().conflictCount()).isOne();

    at(writer).execute("UPDATE item SET v = 'later'");

    assertThat(sync().conflictCount()).isZero();
    assertThat(at(writer.other()).rows(ITEMS)).containsExactly(row(1, "later"));
    assertConverged("item");
  }

  private void assertSettled(
      Policy policy, ConflictKind kind, int id, Function<Side, String> write) {
    policy.write(side -> at(side).execute(write.apply(side)));
    Optional<List<@Nullable Object>> winner = find(policy.winner, id);
    Optional<List<@Nullable Object>> loser = find(policy.winner.other(), id);

    SyncResult result = pair().withConflictResolver(policy.resolver).synchronize(ALL);

    assertThat(result.conflictCount()).isOne();
    assertThat(find(policy.winner.other(), id)).isEqualTo(winner);
    assertThat(member.provider().conflictLog().count()).isZero();
    assertThat(hub.provider().conflictLog().list())
        .singleElement()
        .satisfies(entry -> {
          assertThat(entry.table()).isEqualToIgnoringCase("item");
          assertThat(entry.key().values()).isEqualTo(row(id));
          assertThat(entry.kind()).isEqualTo(kind);
          assertThat(entry.winner().map(Row::values)).isEqualTo(winner);
          assertThat(entry.loser().map(Row::values)).isEqualTo(loser);
        });
    assertConverged("item");
  }

  private Optional<List<@Nullable Object>> find(Side side, int id) {
    return at(side).rows("SELECT id, v FROM item WHERE id = ?", id).stream().findFirst();
  }

  private static String update(Side side) {
    return "UPDATE item SET v = '" + side + "'";
  }
}
