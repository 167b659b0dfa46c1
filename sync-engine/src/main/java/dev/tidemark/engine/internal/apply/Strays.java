package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.Side;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.engine.Arbiter;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.RowVersion;
import dev.tidemark.engine.internal.store.Rows;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns away a member's rows whose parent has left this replica's own slice. Were they parked, the
 * member would keep them, and so could never evict that parent.
 */
final class Strays {
  private Strays() {}

  /** Returns whether a row that lacks its parent may be one. */
  static boolean arePossible(Work work, TargetTable child, @Nullable TargetTable parent) {
    return work.side() == Side.REMOTE
        && parent != null
        && work.ledger(child).partial
        && work.ledger(parent).partial;
  }

  static void turnAway(Work work, List<RowPlan> plans) throws SQLException {
    List<RowPlan> undecided =
        plans.stream()
            .filter(plan ->
                plan.problem != null
                    && plan.problem.kind() == Problem.Kind.UNDECIDED
                    && plan.writes
                    && plan.after != null)
            .toList();
    for (Map.Entry<TargetTable, List<RowPlan>> each : RowPlan.byTable(undecided).entrySet()) {
      TargetTable table = each.getKey();
      for (ForeignKey key : table.schema().foreignKeys()) {
        TargetTable parent = work.tables().get(key.parent());
        if (parent != null && arePossible(work, table, parent)) {
          List<RowPlan> strays =
              find(
                  work,
                  each.getValue(),
                  KeyClashes.referringColumns(table, key, parent.tracked),
                  parent);
          strays.forEach(plan -> turnAway(work, plan));
          Applier.record(work, strays);
        }
      }
    }
  }

  private static List<RowPlan> find(
      Work work, List<RowPlan> plans, int[] columns, TargetTable parent) throws SQLException {
    if (columns.length == 0) {
      return List.of();
    }
    Map<RowPlan, RowKey> parents = new LinkedHashMap<>();
    for (RowPlan plan : plans) {
      @Nullable Object[] values =
          plan.problem == null ? null : Rows.pick(requireNonNull(plan.after), columns);
      if (values != null && parent.tracked.canHaveKey(values)) {
        parents.put(plan, parent.tracked.key(values));
      }
    }
    List<RowKey> keys = List.copyOf(parents.values());
    List<@Nullable Object @Nullable []> rows =
        parent.tracked.valuesOf(work.connection(), List.of(), keys);
    @Nullable RowVersion[] versions = parent.tracked.versions().find(work.connection(), keys);
    BitSet parked = work.parking().contains(work.tx(), parent.tracked, keys);
    List<RowPlan> strays = new ArrayList<>();
    int position = 0;
    for (RowPlan plan : parents.keySet()) {
      RowVersion version = versions[position];
      // A delete has yet to meet the child at the member, unless it is purged or the child evicted.
      boolean left =
          (plan.stored != null && Evictions.isEviction(plan.stored.version()))
              || (version == null
                  ? work.ledger(parent).forgottenTick > 0
                  : Evictions.isEviction(version.version()));
      if (left && rows.get(position) == null && !parked.get(position)) {
        strays.add(plan);
      }
      position++;
    }
    return List.copyOf(strays);
  }

  private static void turnAway(Work work, RowPlan plan) {
    Resolving resolving = new Resolving(work);
    Version held = plan.heldVersion(work.tx().ledger());
    plan.problem = null;
    if (held != null) {
      resolving.pick(plan, held, true, ConflictKind.OUTSIDE_FILTER);
    } else {
      plan.losers = List.of(resolving.loser(plan, ConflictKind.OUTSIDE_FILTER, null, plan.after));
      Version sent = requireNonNull(plan.incoming).version();
      plan.become(null, Evictions.evicted(Arbiter.picked(sent, sent, work.tx().dot())));
    }
  }
}
