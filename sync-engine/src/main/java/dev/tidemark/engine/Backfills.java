package dev.tidemark.engine;

import dev.tidemark.api.Side;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.protocol.TableState;
import dev.tidemark.engine.internal.plan.TablePair;
import java.util.List;
import java.util.Set;

/**
 * Fetches the values of columns that have joined a scope. Versions do not tell that they are
 * missing, and no row may be uploaded before they are there, or it would wipe them out.
 */
final class Backfills {
  private Backfills() {}

  /** Returns whether there was anything to fetch. */
  static boolean run(Link link, Settings settings, Deadline deadline) {
    boolean any = false;
    // The remote side first: what it takes from the local side is then no difference to settle
    // there.
    for (Side side : List.of(Side.REMOTE, Side.LOCAL)) {
      List<TablePair> pairs =
          link.plan().pairs().stream().filter(pair -> isDue(link, side, pair)).toList();
      if (!pairs.isEmpty()) {
        new Transfer(link, side, pairs, ApplyRequest.Purpose.BACKFILL, settings, deadline)
            .run(pair -> settings.resolver);
        any = true;
      }
    }
    return any;
  }

  static boolean isDue(Link link, Side side, TablePair pair) {
    // A parent's columns are whole, whatever its children hold.
    return pair.travelsTo(side)
        && (side == Side.LOCAL || pair.share() == Share.WHOLE)
        && lacksColumns(link, side, pair);
  }

  private static boolean lacksColumns(Link link, Side side, TablePair pair) {
    TableState table = link.table(side, pair);
    Set<String> unsynced = side == Side.LOCAL ? table.unsyncedColumns() : table.ungatheredColumns();
    return !unsynced.isEmpty()
        && pair.table(side).columnNames().stream().anyMatch(unsynced::contains);
  }
}
