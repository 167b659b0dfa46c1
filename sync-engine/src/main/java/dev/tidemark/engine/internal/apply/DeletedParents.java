package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.Knowledge;
import dev.tidemark.api.Resolution;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.Expression;
import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.ColumnEdits;
import dev.tidemark.engine.internal.store.KnownSchema;
import dev.tidemark.engine.internal.store.Ledger;
import dev.tidemark.engine.internal.store.ParkedEntry;
import dev.tidemark.engine.internal.store.TrackedTable;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Settles deletes that meet children which their sender never saw. */
final class DeletedParents {
  private final Work work;
  private final Resolving resolving;

  DeletedParents(Work work) {
    this.work = work;
    this.resolving = new Resolving(work);
  }

  void settle(List<RowPlan> plans) throws SQLException {
    Set<List<Object>> touched = new HashSet<>();
    Set<RowPlan> keyChanges = KeyChanges.apply(work, plans);
    for (RowPlan plan : plans) {
      if (plan.problem != null
          && !keyChanges.contains(plan)
          && plan.problem.kind() == Problem.Kind.HAS_CHILDREN
          && !Evictions.isEviction(requireNonNull(plan.incoming).version())
          && !touched.contains(identity(plan))) {
        work.deadline().check();
        Map<List<Object>, RowPlan> descendants = new LinkedHashMap<>();
        if (collectDescendants(plan, descendants) && !awaitsNewsOf(plan, descendants.values())) {
          settle(plan, List.copyOf(descendants.values()));
          touched.addAll(descendants.keySet());
        }
      }
    }
  }

  /**
   * A source that has rows parked can pass on a parent's delete without what the deleter did to the
   * children. Returns whether they are all old, and that news is still to come.
   */
  private boolean awaitsNewsOf(RowPlan parent, Collection<RowPlan> children) {
    Dot delete = requireNonNull(parent.incoming).version().origin();
    Ledger ledger = work.tx().ledger();
    for (RowPlan child : children) {
      Version held = requireNonNull(child.heldVersion(ledger));
      Knowledge seen = child.table.sourceKnowledge.join(ledger.knowledge(work.ledger(child.table)));
      boolean old =
          held.kind() == Version.Kind.BASELINE || child.table.sourceKnowledge.covers(held.vector());
      if (!old || delete.isKnownTo(seen)) {
        return false;
      }
    }
    return !children.isEmpty();
  }

  private void settle(RowPlan parent, List<RowPlan> descendants) throws SQLException {
    Ledger ledger = work.tx().ledger();
    Version held = requireNonNull(parent.heldVersion(ledger));
    long newest =
        descendants.stream()
            .mapToLong(child -> requireNonNull(child.heldVersion(ledger)).time())
            .reduce(held.time(), Math::max);
    parent.problem = null;
    Resolution resolution =
        parent.alreadyGone
            ? new Resolution.Pick(work.side().other())
            : !Gate.holdsAll(work, descendants)
                ? new Resolution.Pick(work.side()) // A member cannot remove others' rows.
                : resolving.ask(parent, ConflictKind.PARENT_DELETED, parent.before, null, newest);
    List<RowPlan> plans = new ArrayList<>(List.of(parent));
    if (resolution instanceof Resolution.Merge merge) {
      resolving.merge(parent, held, merge.row(), ConflictKind.PARENT_DELETED);
    } else if (resolution instanceof Resolution.Pick pick && pick.winner() == work.side()) {
      // A new origin: elsewhere the delete has already replaced the old one.
      Knowledge both = held.vector().join(requireNonNull(parent.incoming).version().vector());
      parent.losers =
          List.of(resolving.loser(parent, ConflictKind.PARENT_DELETED, parent.before, null));
      Version kept = resolving.ownWrite(both, held);
      // No column has changed, so none is to clash with an edit that is still on its way.
      parent.become(
          parent.before,
          parent.table.mergeGroups.isEmpty()
              ? kept
              : kept.withEdits(ColumnEdits.with(held, Map.of())));
    } else if (resolution != null) {
      parent.losers =
          List.of(
              resolving.loser(
                  parent,
                  ConflictKind.PARENT_DELETED,
                  null,
                  parent.alreadyGone ? null : parent.before));
      for (RowPlan child : descendants) {
        Version childHeld = requireNonNull(child.heldVersion(ledger));
        child.losers =
            List.of(resolving.loser(child, ConflictKind.PARENT_DELETED, child.after, child.before));
        child.become(child.after, resolving.ownWrite(childHeld.vector(), childHeld));
      }
      plans.addAll(descendants);
    }
    RowWriter.write(work, plans, true);
    Applier.record(work, plans);
  }

  /**
   * Plans what the delete would do to the rows below it. Returns false if that is not yet to be
   * decided: some of them are in a table outside the pass, or have a change of their own parked.
   */
  private boolean collectDescendants(RowPlan parent, Map<List<Object>, RowPlan> found)
      throws SQLException {
    Deque<RowPlan> doomed = new ArrayDeque<>(List.of(parent));
    while (!doomed.isEmpty()) {
      RowPlan next = doomed.remove();
      for (KnownSchema.Reference reference : work.syncedReferencesTo(next.table)) {
        List<RowKey> keys = childrenOf(next, reference);
        if (keys.isEmpty()) {
          continue;
        }
        TargetTable table = work.tables().get(reference.child());
        if (table == null || hasParkedChange(table, keys)) {
          return false;
        }
        List<RowPlan> children = keys.stream().map(key -> new RowPlan(table, key, null)).toList();
        HeldRows.load(work, table, children);
        for (RowPlan loaded : children) {
          if (loaded.before != null && !identity(loaded).equals(identity(parent))) {
            loaded.after = loaded.before.clone();
            RowPlan child = found.computeIfAbsent(identity(loaded), _ -> loaded);
            if (follow(child, reference.key())) {
              doomed.add(child);
            }
          }
        }
      }
    }
    return true;
  }

  // From any source: one that has the delete may have had the child's move parked too.
  private boolean hasParkedChange(TargetTable table, List<RowKey> keys) throws SQLException {
    Predicate<ParkedEntry> mayMoveIt =
        entry ->
            entry.state() != ParkedEntry.State.DISCARDED && !entry.keyClash() && !entry.deleted();
    return !work.parking().contains(work.tx(), table.tracked, keys, mayMoveIt).isEmpty();
  }

  /** Does to a child what its foreign key says, and returns whether that has just doomed it. */
  private static boolean follow(RowPlan child, ForeignKey key) {
    @Nullable Object[] row = child.after;
    if (row == null) {
      return false;
    }
    boolean staysOn =
        key.onDelete() == ForeignKey.Action.SET_NULL
            || key.onDelete() == ForeignKey.Action.SET_DEFAULT;
    if (!staysOn || !child.table.columns.containsAll(key.columns())) {
      child.after = null;
      return true;
    }
    for (Column column : child.table.schema().columns(key.columns())) {
      Expression fallback =
          key.onDelete() == ForeignKey.Action.SET_DEFAULT ? column.expression() : null;
      row[child.table.schema().positionOf(column.name())] =
          fallback == null ? null : fallback.constant();
    }
    return false;
  }

  private List<RowKey> childrenOf(RowPlan parent, KnownSchema.Reference reference)
      throws SQLException {
    ForeignKey key = reference.key();
    TrackedTable child = work.schema().table(reference.child());
    SqlTable rows = child.keyAnd(key.columns());
    List<RowKey> keys = new ArrayList<>();
    new Probes(
            List.of(parent),
            plan -> plan.before,
            parent.table.schema().positionsOf(key.parentColumns()))
        .match(work, rows, key.columns(), (plan, row) -> keys.add(child.key(rows.key().pick(row))));
    return keys;
  }

  private static List<Object> identity(RowPlan plan) {
    return List.of(plan.table, plan.key);
  }
}
