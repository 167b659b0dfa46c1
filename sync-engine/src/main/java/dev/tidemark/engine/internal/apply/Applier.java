package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.tidemark.engine.internal.store.RowBudget;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The one way that incoming rows take: decide, write, record. */
final class Applier {
  private Applier() {}

  /**
   * Applies plans, whose tables are in the order of the pass. It leaves each with its problem, if
   * any.
   *
   * @param stage how late in the pass it is
   */
  static void apply(Work work, List<RowPlan> plans, Stage stage) throws SQLException {
    try {
      applyTogether(work, plans, stage);
    } catch (RowBudget.Exceeded e) {
      // A batch is bounded by what arrives, and the rows that it deletes may be far larger.
      plans.forEach(RowPlan::release);
      for (int from = 0; from < plans.size(); from += e.fitting) {
        List<RowPlan> part = plans.subList(from, Math.min(plans.size(), from + e.fitting));
        List<RowPlan> afresh =
            part.stream()
                .map(plan -> Fitting.plan(plan.table, requireNonNull(plan.incoming)))
                .toList();
        apply(work, afresh, stage);
        IntStream.range(0, part.size()).forEach(i -> part.get(i).problem = afresh.get(i).problem);
      }
    }
  }

  private static void applyTogether(Work work, List<RowPlan> plans, Stage stage)
      throws SQLException {
    KeyClashes clashes = new KeyClashes(work);
    Map<TargetTable, List<RowPlan>> tables = RowPlan.byTable(plans);
    for (Map.Entry<TargetTable, List<RowPlan>> each : tables.entrySet()) {
      new Decider(work, each.getKey()).decide(each.getValue(), stage == Stage.LAST_RESORT);
      clashes.parkChildren(each.getKey(), each.getValue());
    }
    Cascades cascades = new Cascades(work, tables);
    RowWriter.write(work, plans, stage != Stage.FIRST_TRY);
    cascades.record();
    record(work, plans.stream().filter(plan -> plan.problem == null).toList());
    if (stage == Stage.LAST_RESORT) {
      Strays.turnAway(work, plans);
      new DeletedParents(work).settle(plans);
    }
    for (Map.Entry<TargetTable, List<RowPlan>> each : tables.entrySet()) {
      Recorder.park(work, each.getKey(), each.getValue());
    }
  }

  static void record(Work work, List<RowPlan> plans) throws SQLException {
    for (Map.Entry<TargetTable, List<RowPlan>> each : RowPlan.byTable(plans).entrySet()) {
      Recorder.record(work, each.getKey(), each.getValue());
    }
  }

  enum Stage {
    FIRST_TRY,
    RETRY,
    /** Nothing more will arrive, so a delete that still meets children is a conflict. */
    LAST_RESORT
  }
}
