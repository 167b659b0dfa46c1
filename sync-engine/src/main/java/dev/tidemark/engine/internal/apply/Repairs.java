package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.Knowledge;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.slice.Standing;
import dev.tidemark.engine.internal.store.Trail;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Makes this replica's state of some rows a new write that replaces the source's. The rows stay as
 * they are here, and go to every peer with its next sync.
 */
final class Repairs {
  private Repairs() {}

  static void apply(Work work, TargetTable table, List<RowPlan> plans) throws SQLException {
    HeldRows.load(work, table, plans);
    Claims.limit(work, table, plans);
    Map<RowKey, Standing> standings =
        table.slice == null ? Map.of() : work.slicer().standings(table.name(), RowPlan.keys(plans));
    Trail.Writer notices = work.tx().database().ledgers().trail().writer(work.tx(), table.tracked);
    Resolving resolving = new Resolving(work);
    for (RowPlan plan : plans) {
      Incoming theirs = requireNonNull(plan.incoming);
      plan.leaveAlone();
      if (!theirs.deleted()) {
        plan.losers =
            List.of(resolving.loser(plan, ConflictKind.REPAIRED, plan.before, theirs.values()));
      }
      Standing standing = standings.get(plan.key);
      if (standing == null || standing.isIn()) {
        plan.become(plan.before, replacing(work, plan, theirs));
      } else if (!theirs.deleted()) {
        notices.notice(work.source(), plan.key); // It is not the member's, so it is evicted there.
      }
    }
    notices.flush();
    if (!table.tracked.filterColumns().isEmpty()) {
      // Nothing tells whose slices the rows were in, so every filtered member compares its keys.
      work.ledger(table).forgetMoves(work.tx());
    }
    Applier.record(work, plans);
  }

  private static Version replacing(Work work, RowPlan plan, Incoming theirs) {
    Version held =
        Objects.requireNonNullElse(plan.heldVersion(work.tx().ledger()), theirs.version());
    Dot now = work.tx().dot();
    Knowledge both = held.vector().join(theirs.version().vector()).with(now.replica(), now.tick());
    // A row that was loaded past the triggers is an insert, not one that the others have deleted.
    boolean loaded = theirs.deleted() && (plan.stored == null || plan.stored.deleted());
    return new Version(both, now, work.tx().now(), loaded ? now : held.birth(), Version.Kind.WRITE);
  }
}
