package dev.tidemark.engine.internal.apply;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.RowVersion;
import dev.tidemark.engine.internal.store.Sealer;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds out what a replica holds under some keys, so that it stays so until the commit. */
final class HeldRows {
  private HeldRows() {}

  /**
   * Locks the rows, then seals the log, then reads the versions. In that order, a write that got in
   * before the lock has its version, and so meets the incoming row as a conflict.
   */
  static void load(Work work, TargetTable table, List<RowPlan> plans) throws SQLException {
    load(work, table, plans, row -> {});
  }

  /** The same, showing each row to a budget as it is read. */
  static void load(
      Work work, TargetTable table, List<RowPlan> plans, Consumer<@Nullable Object[]> budget)
      throws SQLException {
    if (plans.isEmpty() || (table.filling && !table.tracked.log().hasEntries(work.connection()))) {
      return;
    }
    table.filling = false;
    List<RowKey> keys = RowPlan.keys(plans);
    // An absent key cannot be locked, and may be taken between the first two steps.
    List<RowPlan> unsure = plans;
    while (!unsure.isEmpty()) {
      lock(work, table, unsure, budget);
      Set<RowKey> sealed = seal(work, table, unsure);
      unsure =
          sealed.isEmpty()
              ? List.of()
              : unsure.stream()
                  .filter(plan -> plan.before == null && sealed.contains(plan.key))
                  .toList();
    }
    @Nullable RowVersion[] versions = table.tracked.versions().find(work.connection(), keys);
    for (int i = 0; i < versions.length; i++) {
      plans.get(i).stored = versions[i];
    }
    if (!table.tracked.filterColumns().isEmpty()) {
      List<@Nullable Object @Nullable []> values =
          table.tracked.valuesOf(work.connection(), table.tracked.filterColumns(), keys);
      for (int i = 0; i < values.size(); i++) {
        plans.get(i).filterValues = plans.get(i).before == null ? null : values.get(i);
      }
    }
  }

  private static void lock(
      Work work, TargetTable table, List<RowPlan> plans, Consumer<@Nullable Object[]> budget)
      throws SQLException {
    table.rows.match(
        work.connection(),
        table.schema().primaryKey(),
        plans.stream().map(plan -> plan.key.values()).toList(),
        true,
        (probe, row) -> {
          budget.accept(row);
          RowPlan plan = plans.get(probe);
          if (table.keyOf(row).equals(plan.key)) {
            plan.before = row;
          } else {
            plan.twin = row;
          }
        });
  }

  /** Seals the table, and returns those keys of absent rows that it gave a version. */
  private static Set<RowKey> seal(Work work, TargetTable table, List<RowPlan> plans)
      throws SQLException {
    Set<RowKey> sealed = new HashSet<>();
    if (table.tracked.log().hasEntries(work.connection())) {
      Set<RowKey> absent =
          plans.stream().filter(plan -> plan.before == null).map(plan -> plan.key).collect(toSet());
      Sealer.seal(
          work.tx(),
          table.tracked,
          work.connection(),
          work.deadline(),
          version -> {
            if (absent.contains(version.key())) {
              sealed.add(version.key());
            }
          });
    }
    return sealed;
  }
}
