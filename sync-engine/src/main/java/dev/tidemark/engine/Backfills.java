package dev.tidemark.engine;

import dev.tidemark.api.ScopeException;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.protocol.TableState;
import dev.tidemark.engine.internal.plan.TablePair;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/**
 * Fetches the values of columns that have joined a scope, which versions do not tell to be missing.
 * Until then passes leave those columns of existing rows alone, so that no blank wipes out a value.
 * The passes come first, since the values may refer to rows that they bring.
 */
final class Backfills {
  private Backfills() {}

  static boolean areDue(Link link) {
    return link.plan().pairs().stream()
        .anyMatch(pair -> isDue(link, Side.LOCAL, pair) || isDue(link, Side.REMOTE, pair));
  }

  static void run(Link link, Settings settings, Deadline deadline, Tally tally) {
    // The remote side first: what it takes is then no difference to settle at the local side.
    for (Side side : List.of(Side.REMOTE, Side.LOCAL)) {
      List<TablePair> pairs =
          link.plan().towards(side).stream().filter(pair -> isDue(link, side, pair)).toList();
      if (!pairs.isEmpty()) {
        tally.add(
            side,
            pairs,
            new Transfer(link, side, pairs, ApplyRequest.Purpose.BACKFILL, settings, deadline)
                .run(pair -> settings.resolver));
      }
    }
  }

  static boolean isDue(Link link, Side side, TablePair pair) {
    return !columnsDue(link, side, pair).isEmpty();
  }

  /** Returns the positions of the columns that a side is to fetch. */
  static BitSet columnsDue(Link link, Side side, TablePair pair) {
    // A parent's columns are whole, whatever its children hold.
    boolean fetches = pair.travelsTo(side) && (side == Side.LOCAL || pair.share() == Share.WHOLE);
    BitSet due = fetches ? lacking(link, side, pair) : new BitSet();
    if (side == Side.REMOTE && !due.isEmpty() && link.table(Side.LOCAL, pair).columnsFromPeer()) {
      // What the member has fetched from this hub is settled between them, and is edited as usual.
      due.and(lacking(link, Side.LOCAL, pair));
    }
    return due;
  }

  /** A sync that only uploads cannot fetch a new column first, and so would send its blanks. */
  static void checkNoneIsOverwritten(Link link, Settings settings) {
    for (TablePair pair :
        settings.direction == SyncDirection.UPLOAD ? link.plan().pairs() : List.<TablePair>of()) {
      int column = lacking(link, Side.LOCAL, pair).nextSetBit(0);
      if (column >= 0) {
        throw new ScopeException(
            link.remote().scope().name(),
            List.of(
                "Column %s of table %s has not been fetched yet, so an upload would overwrite the remote side's values. Sync both ways once."
                    .formatted(pair.local().columns().get(column).name(), pair.name())));
      }
    }
  }

  private static BitSet lacking(Link link, Side side, TablePair pair) {
    TableState table = link.table(side, pair);
    Set<String> unsynced = side == Side.LOCAL ? table.unsyncedColumns() : table.ungatheredColumns();
    BitSet positions = new BitSet();
    unsynced.stream()
        .mapToInt(pair.table(side)::positionOf)
        .filter(position -> position >= pair.local().primaryKey().size())
        .forEach(positions::set);
    return positions;
  }
}
