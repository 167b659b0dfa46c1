package dev.tidemark.engine.internal.store;

import dev.tidemark.api.protocol.Mark;
import dev.tidemark.engine.dialect.SqlTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The stamp that each tick was issued with: its time, and the random number of its <em>run</em>. It
 * tells a restored database from the one that its peers remember, and dates tombstones.
 *
 * <p>A provider goes on with its run only in a database that has its last tick. So all ticks of a
 * run lie on one line of history, and two databases that have ticks of one run share the earlier of
 * them, whatever their clocks say.
 */
public final class History {
  private static final int RUN_BITS = 21;
  private static final long RUN = (1 << RUN_BITS) - 1;
  private static final int PAGE = 4096;
  private static final int OLD_RUNS_KEPT = 1024;

  private final SqlTable table;
  private volatile @Nullable Mark lastIssued;

  History(SqlTable table) {
    this.table = table;
  }

  /** Stamps the ledger's new tick. Times never fall, even if the clock is set back. */
  void add(Connection connection, Ledger ledger, long now) throws SQLException {
    Mark last = lastIssued;
    boolean goesOn =
        last != null
            && ((last.tick() == ledger.tick - 1 && last.stamp() == ledger.stamp)
                || (last.tick() < ledger.tick && hasRun(connection, last)));
    long run =
        last != null && goesOn ? last.stamp() & RUN : ThreadLocalRandom.current().nextLong(1, RUN);
    ledger.stamp = (Math.max(now, ledger.stamp >> RUN_BITS) << RUN_BITS) | run;
    table.insert(connection, Rows.of(ledger.tick, ledger.stamp));
    lastIssued = ledger.mark();
  }

  /** Returns whether this replica once stood at the mark, as far as it remembers. */
  public boolean contains(Connection connection, Mark mark) throws SQLException {
    if (mark.stamp() == 0) {
      return !pager(mark.tick() - 1).next(connection, 1).isEmpty();
    }
    return hasRun(connection, mark)
        || pager(0).next(connection, 1).stream()
            .anyMatch(oldest -> Rows.number(oldest, 0) > mark.tick());
  }

  /** Returns whether two marks of one replica show by themselves that they are of two histories. */
  public static boolean contradict(Mark one, Mark other) {
    if (one.stamp() == 0 || other.stamp() == 0) {
      return false;
    }
    int byTick = Long.compare(one.tick(), other.tick());
    int byTime = Long.compare(one.stamp() >> RUN_BITS, other.stamp() >> RUN_BITS);
    return byTick == 0 ? one.stamp() != other.stamp() : byTick * byTime < 0;
  }

  /** Looks for the mark or, if its tick is forgotten, for a later one of its run. */
  private boolean hasRun(Connection connection, Mark mark) throws SQLException {
    Pager later = pager(mark.tick() - 1);
    for (int rows = 1; !later.isDone(); rows = PAGE) {
      for (@Nullable Object[] row : later.next(connection, rows)) {
        if (Rows.number(row, 0) == mark.tick()) {
          return Rows.number(row, 1) == mark.stamp();
        } else if (runOf(row) == (mark.stamp() & RUN)) {
          return true;
        }
      }
    }
    return false;
  }

  /**
   * Returns the last tick that is known to lead to another database's mark too, given one that
   * does.
   */
  public long lastShared(Connection connection, Mark other, long shared) throws SQLException {
    long last = shared;
    for (Pager ticks = new Pager(table, List.of("tick"), List.of(shared), other.tick() - 1);
        !ticks.isDone(); ) {
      for (@Nullable Object[] row : ticks.next(connection, PAGE)) {
        last = runOf(row) == (other.stamp() & RUN) ? Rows.number(row, 0) : last;
      }
    }
    return last;
  }

  /** Returns the last tick that was issued at or before a time. */
  public long lastTickUpTo(Connection connection, long millis, long currentTick)
      throws SQLException {
    return lastTickBefore(connection, (millis + 1) << RUN_BITS, currentTick);
  }

  /** Returns the last tick whose stamp is before the given one. Forgotten ticks count as before. */
  private long lastTickBefore(Connection connection, long stamp, long currentTick)
      throws SQLException {
    long low = 0;
    long high = currentTick;
    while (low < high) {
      long middle = (low + high + 1) >>> 1;
      List<@Nullable Object[]> from = pager(middle - 1).next(connection, 1);
      if (Rows.number(from.getFirst(), 0) > middle || Rows.number(from.getFirst(), 1) < stamp) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  /**
   * Forgets some of the ticks before one, and returns whether there may be more. The first of all
   * and the last of each run stay, so that a mark of any age can still be told from a false one.
   */
  public boolean forgetBefore(Connection connection, long tick) throws SQLException {
    List<@Nullable Object[]> old =
        new Pager(table, List.of("tick"), List.of(), tick - 1).next(connection, PAGE);
    Set<Long> runs = new HashSet<>();
    List<@Nullable Object[]> keys = new ArrayList<>();
    for (int i = old.size() - 1; i >= 0; i--) {
      if (runs.size() == OLD_RUNS_KEPT || (!runs.add(runOf(old.get(i))) && i > 0)) {
        keys.add(table.key().pick(old.get(i)));
      }
    }
    Rows.write(connection, table, keys, List.of(), List.of());
    return old.size() == PAGE;
  }

  private static long runOf(@Nullable Object[] row) {
    return Rows.number(row, 1) & RUN;
  }

  private Pager pager(long afterTick) {
    return new Pager(table, List.of("tick"), List.of(afterTick), null);
  }
}
