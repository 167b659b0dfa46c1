package dev.tidemark.interop.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.tidemark.api.ConflictLog;
import dev.tidemark.api.LoggedConflict;
import dev.tidemark.api.Row;
import dev.tidemark.testkit.TestDatabase;
import java.util.BitSet;
import java.util.List;

/**
 * Accounts for each write in the {@link Clerk clerks'} journals: it is still there, a write that
 * saw it has replaced it, or it is in a conflict log. It knows nothing of ticks or versions, and
 * takes a few bits for each write.
 */
final class Accounts {
  private final BitSet written = new BitSet();
  private final BitSet explained = new BitSet();
  private final BitSet deletedRows = new BitSet();
  private final BitSet rowsWhoseDeleteLost = new BitSet();
  private final BitSet deletes = new BitSet();
  private long writes;
  private long forgotten;
  private long losers;

  /** Moves a database's journal and conflict log into the accounts. */
  synchronized void collect(TestDatabase database) {
    for (Row entry : database.query("SELECT * FROM journal")) {
      Write write = Write.of(entry);
      if (write.deletes()) {
        deletedRows.set(write.id());
        deletes.set(write.token());
      } else {
        written.set(write.token());
      }
      explained.set(write.replaced());
      database.update("DELETE FROM journal WHERE token = ?", write.token());
      writes++;
    }
    ConflictLog log = database.provider().conflictLog();
    for (LoggedConflict conflict : log.list()) {
      conflict
          .loser()
          .ifPresentOrElse(
              loser -> explained.set(number(loser, "token")),
              () -> rowsWhoseDeleteLost.set(number(conflict.key(), "id")));
      log.clear(conflict.id());
      losers++;
    }
  }

  void assertNothingIsLost(TestDatabase hub) {
    assertNothingIsLost(hub, List.of());
  }

  /**
   * Checks the accounts against the rows that the replicas have converged on.
   *
   * @param attempts the writes of a database that may have sent some and then forgotten them
   */
  synchronized void assertNothingIsLost(TestDatabase hub, List<Write> attempts) {
    BitSet revived = new BitSet();
    BitSet present = new BitSet();
    for (String table : Clerk.TABLES) {
      for (Row row : hub.query("SELECT id, token FROM " + table)) {
        explained.set(number(row, "token"));
        present.set(number(row, "id"));
        revived.set(number(row, "id"), deletedRows.get(number(row, "id")));
      }
    }
    addForgotten(attempts, present);
    explained.clear(0);
    assertThat(writes).as("writes").isPositive();
    assertSoftly(softly -> {
      softly.assertThat(without(written, explained)).as("writes that were lost").isEmpty();
      softly
          .assertThat(without(revived, rowsWhoseDeleteLost))
          .as("deletes that were lost")
          .isEmpty();
      softly
          .assertThat(without(explained, written))
          .as("writes sent, but not kept by their source")
          .isEmpty();
    });
  }

  /** A forgotten write explains what it replaced only if it has left a trace of its own. */
  private void addForgotten(List<Write> attempts, BitSet presentRows) {
    for (int i = attempts.size() - 1; i >= 0; i--) {
      Write write = attempts.get(i);
      boolean leftATrace =
          write.deletes() ? !presentRows.get(write.id()) : explained.get(write.token());
      if (leftATrace && !written.get(write.token()) && !deletes.get(write.token())) {
        written.set(write.token(), !write.deletes());
        explained.set(write.replaced());
        forgotten++;
      }
    }
  }

  private static int[] without(BitSet all, BitSet some) {
    return all.stream().filter(bit -> !some.get(bit)).limit(20).toArray();
  }

  static int number(Row row, String column) {
    return ((Long) row.get(column)).intValue();
  }

  @Override
  public synchronized String toString() {
    return writes
        + " writes, "
        + losers
        + " logged losers, "
        + forgotten
        + " forgotten by their database";
  }
}
