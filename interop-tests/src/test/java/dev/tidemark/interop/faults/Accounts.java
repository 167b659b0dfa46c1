package dev.tidemark.interop.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.tidemark.api.ConflictLog;
import dev.tidemark.api.LoggedConflict;
import dev.tidemark.api.Row;
import dev.tidemark.testkit.TestDatabase;
import java.util.BitSet;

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
  private long writes;
  private long losers;

  /** Moves a database's journal and conflict log into the accounts. */
  synchronized void collect(TestDatabase database) {
    for (Row entry : database.query("SELECT * FROM journal")) {
      if (number(entry, "deletes") == 1) {
        deletedRows.set(number(entry, "id"));
      } else {
        written.set(number(entry, "token"));
      }
      explained.set(number(entry, "replaced"));
      database.update("DELETE FROM journal WHERE token = ?", entry.get("token"));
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

  /** Checks the accounts against the rows that the replicas have converged on. */
  synchronized void assertNothingIsLost(TestDatabase hub) {
    BitSet revived = new BitSet();
    for (String table : Clerk.TABLES) {
      for (Row row : hub.query("SELECT id, token FROM " + table)) {
        explained.set(number(row, "token"));
        revived.set(number(row, "id"), deletedRows.get(number(row, "id")));
      }
    }
    explained.clear(0);
    assertThat(writes).as("writes").isPositive();
    assertSoftly(
        softly -> {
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

  private static int[] without(BitSet all, BitSet some) {
    return all.stream().filter(bit -> !some.get(bit)).limit(20).toArray();
  }

  private static int number(Row row, String column) {
    return ((Long) row.get(column)).intValue();
  }

  @Override
  public synchronized String toString() {
    return writes + " writes, " + losers + " logged losers";
  }
}
