package dev.tidemark.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidemark.api.Side;
import dev.tidemark.api.SyncBusyException;
import dev.tidemark.api.SyncResult;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.Pause;
import dev.tidemark.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Many writers and many syncs at once. */
abstract class ContentionTopic extends Topic {
  private static final int WRITERS = 8;

  @Test
  void eightWritersLoseNothingAndNoSyncShowsHalfATransaction() {
    start(Bank.ACCOUNT, Bank.ENTRY);
    Bank bank = new Bank();
    try (bank) {
      for (int writer = 0; writer < WRITERS; writer++) {
        bank.addWriter(at(sideOf(writer)));
      }
      sync();
      for (int round = 0; round < 200; round++) {
        bank.allow(2 * WRITERS);

        SyncResult result = sync();

        assertThat(result.conflictCount() + result.parkedRows()).as("%s", result).isZero();
        for (int writer = 0; writer < WRITERS; writer++) {
          Bank.assertWhole(at(sideOf(writer).other()), writer);
        }
      }
    }

    sync();
    assertThat(hub.count("entry")).isEqualTo(bank.transfers()).isGreaterThan(WRITERS);
    assertConverged("account", "entry");
  }

  @Test
  void twentyMembersAndAWriterShareOneHub() {
    List<TestDatabase> members = new ArrayList<>(List.of(member));
    while (members.size() < 20) {
      members.add(newMember());
    }
    start(Bank.ACCOUNT, Bank.ENTRY, PARENT, CHILD);
    Bank bank = new Bank();
    try (bank) {
      int writer = bank.addWriter(hub);
      List<Runnable> visits = new ArrayList<>();
      for (TestDatabase each : members) {
        int firstId = 2 * visits.size();
        visits.add(() -> {
          for (int id = firstId; id < firstId + 2; id++) {
            each.update("INSERT INTO parent VALUES (?, 'p')", id);
            each.update("INSERT INTO child VALUES (?, ?)", id, id);
            bank.allow(5);
            assertThat(sync(each).conflictCount()).isZero();
            Bank.assertWhole(each, writer);
          }
        });
      }

      Threads.together(visits);
    }

    members.forEach(this::sync);
    assertThat(hub.count("child")).isEqualTo(40);
    assertThat(hub.count("entry")).isEqualTo(bank.transfers());
    assertConverged("account", "entry", "parent", "child");
  }

  @Test
  void secondSyncOfAPairWaitsOrSaysThatItIsBusy() {
    start(ITEM);
    insertItems(hub, 1, 10);
    FaultyLink link = linkToHub();
    CompletableFuture<Void> first;
    CompletableFuture<Void> second;
    try (Pause pause = link.pauseAfterBatches(3)) {
      first = Threads.start(() -> over(link).withBatchBytes(ROW_BY_ROW).synchronize(ALL));
      pause.awaitReached();
      second = Threads.start(() -> pair().withRetries(0).synchronize(ALL));
      // Either order is valid. The pause makes it likely that the second meets the first.
      Threads.sleep(200);
    }

    Threads.await(first);
    assertThat(catchThrowable(() -> Threads.await(second)))
        .matches(failure -> failure == null || failure instanceof SyncBusyException);
    assertThat(member.count("item")).isEqualTo(10);
    assertConverged("item");
  }

  @Test
  void syncsOfOnePairInOppositeRolesAllFinish() {
    start(ITEM);
    for (int round = 0; round < 5; round++) {
      insertItems(hub, 100 * round, 100 * round + 49);
      insertItems(member, 100 * round + 50, 100 * round + 99);

      Threads.together(
          List.of(this::sync, this::sync, () -> between(hub, member).synchronize(ALL)));
    }

    assertThat(hub.count("item")).isEqualTo(500);
    assertThat(hub.provider().conflictLog().count() + member.provider().conflictLog().count())
        .isZero();
    assertConverged("item");
  }

  private static Side sideOf(int writer) {
    return writer % 2 == 0 ? Side.LOCAL : Side.REMOTE;
  }
}
