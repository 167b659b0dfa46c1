package dev.tidemark.h2.fleet;

import static dev.tidemark.testkit.TestDatabase.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Filter;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncResult;
import dev.tidemark.api.protocol.ValueNeededException;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.engine.snapshot.SnapshotResult;
import dev.tidemark.engine.snapshot.SnapshotWriter;
import dev.tidemark.engine.snapshot.SyncSnapshot;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.FaultyLink.Call;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SnapshotSliceTest extends Snapshots {
  private static final Scope SEVEN = BY_TENANT.withParameter("v", 7);

  @BeforeEach
  void addRows() {
    insert(hub, 1, 100, 7);
    insert(hub, 101, 200, 8);
    write(SEVEN);
  }

  @Test
  void holdsOneValuesRowsAndTheHubSendsNoneAgain() {
    assertThat(SyncSnapshot.in(folder).info().rows()).isEqualTo(100);
    fill(member, SEVEN);
    hub.execute("UPDATE t SET v = 15 - v WHERE id IN (1, 101)");
    FaultyLink link = FaultyLink.to(member.provider());

    SyncResult result = SyncOrchestrator.between(link, hub.provider()).synchronize(SEVEN);

    assertThat(result.sentRows()).isEqualTo(2);
    assertThat(link.calls()).as("no keys are compared").doesNotContain(Call.DIGEST);
    assertHoldsSlice();
  }

  @Test
  void refreshesMoveRowsInAndOut() {
    fill(member, SEVEN);
    for (int id = 1; id <= 3; id++) {
      hub.update("UPDATE t SET v = 15 - v WHERE id IN (?, ?)", id, 100 + id);
      hub.update("DELETE FROM t WHERE id = ?", 50 + id);
      SnapshotResult result = id < 3 ? write(SEVEN) : writer(SEVEN).rewrite(folder);

      assertThat(result.readWhole()).isEqualTo(id == 3);
      assertThat(fill(member, SEVEN).downloadedRows()).isEqualTo(3);
    }
    assertHoldsSlice();
  }

  @Test
  void hubThatCannotTellWhatHasLeftIsReadWhole() {
    fill(member, SEVEN);
    hub.execute("UPDATE t SET v = 8 WHERE id = 1");
    FaultyLink unsure =
        FaultyLink.to(hub.provider())
            .before(
                Call.READ,
                () -> {
                  throw new ValueNeededException("Only the member can tell.");
                });

    assertThat(SnapshotWriter.of(unsure, SEVEN).writeTo(folder).readWhole()).isTrue();

    fill(member, SEVEN);
    assertHoldsSlice();
  }

  @Test
  void brokenFillEndsRightThoughRowsHaveLeft() {
    breakFill(SEVEN, 3);
    hub.execute("UPDATE t SET v = 8 WHERE id = 1");
    writer(SEVEN).rewrite(folder);

    fill(member, SEVEN);

    assertHoldsSlice();
  }

  @Test
  void rowUploadedAfterTheSnapshotIsNotLostToItsEviction() {
    fill(member, SEVEN);
    hub.execute("DELETE FROM t WHERE id = 1");
    writer(SEVEN).rewrite(folder);
    insert(member, 300, 300, 7);
    toHub(member).withDirection(SyncDirection.UPLOAD).synchronize(SEVEN);

    fill(member, SEVEN);
    toHub(member).synchronize(SEVEN);

    assertThat(member.rows("SELECT * FROM t WHERE id = 300")).containsExactly(row(300, 7));
    assertHoldsSlice();
  }

  @Test
  void anotherValueOrFilterIsRefusedBeforeAnythingChanges() {
    Scope eight = BY_TENANT.withParameter("v", 8);
    Scope other =
        Scope.builder("tenant").table("t", t -> t.where(Filter.column("id").lessThan(9))).build();

    assertThatThrownBy(() -> fill(member, eight)).hasMessageContaining("parameter v");
    assertThatThrownBy(() -> fill(member, other)).hasMessageContaining("other rows of table T");
    assertThatThrownBy(() -> fill(member, ALL)).hasMessageContaining("of scope tenant");
    assertThatThrownBy(() -> write(eight)).hasMessageContaining("other parameters");
    assertThat(member.provider().replica().identity()).isEmpty();
  }

  @Test
  void memberThatHasReadAnotherSliceSinceIsRefused() {
    hub.execute("DELETE FROM t WHERE id = 1");
    toHub(member).synchronize(BY_TENANT.withParameter("v", 8));

    assertThatThrownBy(() -> fill(member, SEVEN)).hasMessageContaining("has read the hub since");
    assertThat(member.number("SELECT COUNT(*) FROM t WHERE v = 8")).isEqualTo(100);
  }

  private void assertHoldsSlice() {
    assertThat(member.rows("SELECT * FROM t ORDER BY id"))
        .isEqualTo(hub.rows("SELECT * FROM t WHERE v = 7 ORDER BY id"));
    assertThat(toHub(member).synchronize(SEVEN).sentRows()).isZero();
  }
}
