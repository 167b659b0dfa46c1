package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.KnownSchema;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The children that a database changes by itself when a unique value of their parent is updated.
 * The source's did the same, so they are touch-ups: as local writes, they would conflict with its
 * edits.
 */
final class Cascades {
  private final Work work;

  private final Map<TargetTable, Map<RowKey, RowPlan>> children = new LinkedHashMap<>();

  /** Locks the children of the rows that are about to be written. */
  Cascades(Work work, Map<TargetTable, List<RowPlan>> tables) throws SQLException {
    this.work = work;
    for (Map.Entry<TargetTable, List<RowPlan>> each : tables.entrySet()) {
      for (KnownSchema.Reference reference : work.syncedReferencesTo(each.getKey())) {
        ForeignKey key = reference.key();
        TargetTable child = work.tables().get(reference.child());
        boolean cascades =
            key.onUpdate() != ForeignKey.Action.NO_ACTION
                && key.onUpdate() != ForeignKey.Action.RESTRICT;
        if (cascades && child != null && !tables.containsKey(child)) {
          find(each.getKey(), each.getValue(), key, child);
        }
      }
    }
    for (Map.Entry<TargetTable, Map<RowKey, RowPlan>> each : children.entrySet()) {
      HeldRows.load(work, each.getKey(), List.copyOf(each.getValue().values()));
    }
  }

  private void find(TargetTable parent, List<RowPlan> plans, ForeignKey key, TargetTable child)
      throws SQLException {
    int[] columns = parent.schema().positionsOf(key.parentColumns());
    List<RowPlan> changing =
        plans.stream()
            .filter(plan ->
                plan.writes
                    && plan.operation() == RowPlan.Operation.UPDATE
                    && plan.changes(columns))
            .toList();
    SqlTable rows = child.tracked.keyAnd(key.columns());
    new Probes(changing, plan -> plan.before, columns)
        .match(
            work,
            rows,
            key.columns(),
            (plan, row) ->
                children
                    .computeIfAbsent(child, _ -> new LinkedHashMap<>())
                    .computeIfAbsent(
                        child.tracked.key(rows.key().pick(row)),
                        found -> new RowPlan(child, found, null)));
  }

  /** Gives the children that did change their versions. */
  void record() throws SQLException {
    for (Map.Entry<TargetTable, Map<RowKey, RowPlan>> each : children.entrySet()) {
      TargetTable table = each.getKey();
      List<RowPlan> plans = List.copyOf(each.getValue().values());
      List<@Nullable Object @Nullable []> rows =
          table.tracked.valuesOf(work.connection(), table.columns, RowPlan.keys(plans));
      List<RowPlan> changed = new ArrayList<>();
      for (int i = 0; i < plans.size(); i++) {
        RowPlan plan = plans.get(i);
        @Nullable Object[] row = rows.get(i);
        if (plan.before != null && row != null && !table.sameContent(plan.before, row)) {
          plan.become(
              row,
              ReadBack.touchedUp(
                  requireNonNull(plan.heldVersion(work.tx().ledger())), work.tx().dot()));
          changed.add(plan);
        }
      }
      table.loggedOwnWrites = true;
      Applier.record(work, changed);
    }
  }
}
