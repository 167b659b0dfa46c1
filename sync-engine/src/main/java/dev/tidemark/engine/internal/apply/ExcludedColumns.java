package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.engine.Arbiter;
import dev.tidemark.engine.internal.slice.EarlierVersion;
import dev.tidemark.engine.internal.store.ColumnEdits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** Keeps changes to columns that a scope leaves out from conflicting with that scope's edits. */
final class ExcludedColumns {
  private ExcludedColumns() {}

  /** Returns the earlier versions that a row keeps once its plan has been carried out. */
  static List<EarlierVersion> earlierVersions(Work work, RowPlan plan) {
    TargetTable table = plan.table;
    if (table.tracked.needs().excluded().isEmpty()
        || table.rewritesRows
        || plan.operation() != RowPlan.Operation.UPDATE
        || !Objects.equals(
            requireNonNull(plan.version).birth(),
            requireNonNull(plan.heldVersion(work.tx().ledger())).birth())) {
      return List.of();
    }
    return EarlierVersion.afterUpdate(
        table.tracked, work.ledger(table), plan.stored, differing(plan));
  }

  /**
   * Lets an incoming edit through if it has seen all here but changes that it does not undo.
   * Returns whether it has.
   */
  static boolean letThrough(
      Work work, RowPlan plan, Arbiter.Contender held, Arbiter.Contender incoming) {
    if (plan.stored == null
        || plan.stored.earlier().isEmpty()
        || plan.operation() != RowPlan.Operation.UPDATE) {
      return false;
    }
    TargetTable table = plan.table;
    Set<Integer> replaced = differing(plan).stream().map(table.tracked::columnId).collect(toSet());
    Version seen = plan.stored.seenThrough(replaced).version();
    Arbiter.Verdict verdict =
        Arbiter.decide(
            new Arbiter.Contender(seen, false, held.knowledge()),
            incoming,
            false,
            table.generatedKey);
    if (seen.equals(held.version())
        || (verdict != Arbiter.Verdict.TAKE && verdict != Arbiter.Verdict.INCOMING_WINS)) {
      return false;
    }
    Map<String, Dot> edits = new HashMap<>();
    differing(plan)
        .forEach(column -> edits.put(column, ColumnEdits.lastEdit(incoming.version(), column)));
    plan.become(
        plan.after,
        Arbiter.picked(incoming.version(), held.version(), work.tx().dot())
            .withEdits(ColumnEdits.with(held.version(), edits)));
    return true;
  }

  private static List<String> differing(RowPlan plan) {
    List<String> columns = plan.table.columns;
    return IntStream.range(0, columns.size())
        .filter(i -> plan.changes(new int[] {i}))
        .mapToObj(columns::get)
        .toList();
  }
}
