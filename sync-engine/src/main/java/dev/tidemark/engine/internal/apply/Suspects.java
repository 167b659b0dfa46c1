package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.tidemark.engine.dialect.CheckConstraints;
import dev.tidemark.engine.dialect.Failure;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the rows that a check constraint is likely to refuse, so that they can be tried alone. */
final class Suspects {
  // Among fewer rows, halving finds a bad one as quickly.
  private static final int FEWEST_ROWS = 16;

  private Suspects() {}

  static Set<RowPlan> among(Work work, List<RowPlan> plans) throws SQLException {
    Set<RowPlan> suspects = new HashSet<>();
    List<RowPlan> living = plans.stream().filter(plan -> plan.after != null).toList();
    for (Map.Entry<TargetTable, List<RowPlan>> each : RowPlan.byTable(living).entrySet()) {
      CheckConstraints checks =
          each.getValue().size() < FEWEST_ROWS ? null : each.getKey().rows.checks().orElse(null);
      if (checks != null) {
        try {
          work.tx().atomically(() -> add(work, checks, each.getValue(), suspects));
        } catch (SQLException e) {
          if (!work.dialect().transactions().classify(e).blamesRows()) {
            throw e;
          }
        }
      }
    }
    return suspects;
  }

  private static void add(
      Work work, CheckConstraints checks, List<RowPlan> plans, Set<RowPlan> suspects)
      throws SQLException {
    List<@Nullable Object[]> rows = plans.stream().map(plan -> requireNonNull(plan.after)).toList();
    try {
      checks.brokenBy(work.connection(), rows).stream().mapToObj(plans::get).forEach(suspects::add);
    } catch (SQLException e) {
      // A condition may name a column that is not synced. Then there is no hint, and no harm.
      throw work.dialect().transactions().classify(e) == Failure.OTHER
          ? new SQLException("A check cannot be tried apart from its table.", "23000", e)
          : e;
    }
  }
}
