package dev.tidemark.testkit.contract;

import static dev.tidemark.testkit.TestDatabase.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.LoggedConflict;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncResult;
import dev.tidemark.api.SyncTimeoutException;
import dev.tidemark.testkit.Capability;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.FaultyLink.Call;
import dev.tidemark.testkit.Transaction;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The host writes at awkward moments of a sync. */
abstract class LiveWritersTopic extends Topic {
  @ParameterizedTest
  @EnumSource(Side.class)
  void transactionThatCommitsLateStillArrives(Side writer) {
    at(writer).factory().assume(Capability.CONCURRENT_WRITERS);
    start(ITEM);
    try (Transaction slow = at(writer).begin()) {
      slow.execute("INSERT INTO item VALUES (1, 'late')");
      at(writer).execute("INSERT INTO item VALUES (2, 'early')");

      sync();
      sync();

      assertThat(at(writer.other()).rows(ITEMS)).containsExactly(row(2, "early"));
      slow.commit();
    }

    assertThat(sync().sentRows()).isOne();
    assertConverged("item");
  }

  @Test
  void familyCommittedWhileAPassReadsArrivesWholeWithTheNext() {
    start(PARENT, CHILD);
    hub.execute("INSERT INTO parent VALUES (1, 'a'), (2, 'b')", "INSERT INTO child VALUES (1, 1)");
    Runnable commitFamily =
        () ->
            hub.inTransaction(host ->
                host.execute(
                    "INSERT INTO parent VALUES (0, 'c')", "INSERT INTO child VALUES (2, 0)"));

    SyncResult first =
        over(linkToHub().afterBatches(1, commitFamily)).withBatchBytes(ROW_BY_ROW).synchronize(ALL);

    assertThat(first.parkedRows()).isZero();
    assertThat(first.downloadedRows()).isEqualTo(3);
    assertThat(sync().downloadedRows()).isEqualTo(2);
    assertConverged("parent", "child");
  }

  @Test
  void rowDeletedWhileAPassReadsArrivesAsItWasAndNeverAsNulls() {
    start(
        "CREATE TABLE item (id {int} PRIMARY KEY, v {text(9)} NOT NULL)",
        "INSERT INTO item VALUES (1, 'old')");
    hub.execute("UPDATE item SET v = 'new'");

    SyncResult first =
        over(linkToHub().after(Call.READ, () -> hub.execute("DELETE FROM item"))).synchronize(ALL);

    assertThat(first.parkedRows()).isZero();
    assertThat(member.rows(ITEMS)).isSubsetOf(List.of(row(1, "new")));
    sync();
    assertThat(member.count("item")).isZero();
    assertConverged("item");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "UPDATE item SET v = ? WHERE id = 2 | UPDATE_UPDATE",
        "INSERT INTO item VALUES (3, ?) | INSERT_INSERT"
      })
  void writeThatSlipsInWhileAPassIsAppliedIsAConflict(String write, ConflictKind kind) {
    hub.factory().assume(Capability.CONCURRENT_WRITERS);
    start(ITEM, "INSERT INTO item VALUES (1, 'old'), (2, 'old')");
    member.update(write, "member");

    SyncResult result =
        over(linkToHub().afterBatches(0, () -> hub.update(write, "hub"))).synchronize(ALL);

    assertThat(result.conflictCount()).isOne();
    assertThat(hub.provider().conflictLog().list()).map(LoggedConflict::kind).containsExactly(kind);
    assertThat(member.column("SELECT v FROM item")).contains("hub");
    assertConverged("item");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UPDATE item SET v = ?", "INSERT INTO item VALUES (2, ?)"})
  void writeThatCommitsWhileTheSyncWaitsForItsRowIsAConflict(String write) {
    start(ITEM, "INSERT INTO item VALUES (1, 'old')");
    member.update(write, "member");
    CompletableFuture<Void> syncing;
    try (Transaction host = hub.begin()) {
      host.update(write, "hub");
      syncing = Threads.start(this::sync);
      // Either order is valid. The pause makes the harder one likely.
      Threads.sleep(200);
      host.commit();
    }

    Threads.await(syncing);

    assertThat(hub.provider().conflictLog().list())
        .map(entry -> entry.loser().orElseThrow().get("v"))
        .containsExactly("member");
    assertConverged("item");
  }

  @Test
  void syncYieldsWhenItDeadlocksWithTheHost() {
    hub.factory().assume(Capability.CONCURRENT_WRITERS);
    start(PARENT, CHILD, "INSERT INTO parent VALUES (1, 'old')", "INSERT INTO child VALUES (1, 1)");
    member.execute(
        "UPDATE parent SET v = 'member'", "DELETE FROM child", "INSERT INTO child VALUES (2, 1)");
    CompletableFuture<Void> syncing;
    try (Transaction host = hub.begin()) {
      host.execute("UPDATE parent SET v = 'hub'");
      syncing = Threads.start(this::sync);
      // By now the sync has likely deleted the child, and waits for the parent.
      Threads.sleep(300);
      host.execute("DELETE FROM child WHERE id = 1");
      host.commit();
    }

    Threads.await(syncing);

    assertThat(member.rows("SELECT * FROM parent")).containsExactly(row(1, "hub"));
    assertThat(hub.rows("SELECT * FROM child")).containsExactly(row(2, 1));
    assertThat(hub.provider().conflictLog().count()).isOne();
    assertConverged("parent", "child");
  }

  @Test
  void timeOutEndsTheWaitForARowThatTheHostHolds() {
    start(ITEM, "INSERT INTO item VALUES (1, 'old')");
    member.execute("UPDATE item SET v = 'member'");
    try (Transaction host = hub.begin()) {
      host.execute("UPDATE item SET v = 'never committed'");

      assertThatThrownBy(() -> pair().withTimeout(Duration.ofMillis(300)).synchronize(ALL))
          .isInstanceOf(SyncTimeoutException.class);
    }

    assertThat(sync().conflictCount()).isZero();
    assertThat(hub.rows(ITEMS)).containsExactly(row(1, "member"));
    assertConverged("item");
  }

  @Test
  void editMadeWhileItsRowIsBeingUploadedFollowsIt() {
    start(ITEM);
    member.execute("INSERT INTO item VALUES (1, 'first')");
    FaultyLink link =
        linkToHub().before(Call.APPLY, () -> member.execute("UPDATE item SET v = 'second'"));

    long conflicts = over(link).synchronize(ALL).conflictCount() + sync().conflictCount();

    assertThat(conflicts).isZero();
    assertThat(hub.rows(ITEMS)).containsExactly(row(1, "second"));
    assertConverged("item");
  }
}
