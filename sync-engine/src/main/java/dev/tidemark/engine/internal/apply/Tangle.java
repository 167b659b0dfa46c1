package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Row;
import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.api.schema.Index;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.KnownSchema;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How the plans of one write depend on each other and on the rows that stay as they are. It finds
 * that out with a few set-based queries, and gives each plan that cannot succeed its problem.
 */
final class Tangle {
  private final Work work;
  private final Map<TargetTable, List<RowPlan>> tables;
  private final Map<RowPlan, List<Need>> needs = new HashMap<>();
  private final Map<TargetTable, Map<RowKey, RowPlan>> byKey = new HashMap<>();

  Tangle(Work work, List<RowPlan> plans) {
    this.work = work;
    this.tables = RowPlan.byTable(plans);
  }

  List<Need> needsOf(RowPlan plan) {
    return needs.getOrDefault(plan, List.of());
  }

  boolean hasNeeds() {
    return !needs.isEmpty();
  }

  /** Looks for the children of rows to delete. A database might cascade rather than refuse. */
  void findChildren() throws SQLException {
    for (TargetTable table : tables.keySet()) {
      List<RowPlan> doomed = plans(table, plan -> plan.after == null);
      if (!doomed.isEmpty()) {
        for (KnownSchema.Reference reference : work.syncedReferencesTo(table)) {
          findChildren(table, doomed, reference);
        }
      }
    }
    spreadProblems();
  }

  private void findChildren(
      TargetTable table, List<RowPlan> doomed, KnownSchema.Reference reference)
      throws SQLException {
    ForeignKey key = reference.key();
    Probes probes =
        new Probes(doomed, plan -> plan.before, table.schema().positionsOf(key.parentColumns()));
    SqlTable children = work.columnsOf(reference.child(), key.columns());
    TargetTable childTable = work.tables().get(reference.child());
    Problem problem =
        Problem.of(
            Problem.Kind.HAS_CHILDREN,
            "Rows of table "
                + reference.child()
                + " refer to it. Sync, move or delete them first.");
    if (childTable == null || !tables.containsKey(childTable)) {
      probes.found(work, children, key.columns()).forEach(plan -> plan.problem = problem);
      return;
    }
    int[] columns = childTable.schema().positionsOf(key.columns());
    probes.match(
        work,
        children,
        key.columns(),
        (parent, row) -> {
          RowPlan child = planOf(childTable, childTable.tracked.key(children.key().pick(row)));
          if (child == null || !child.changes(columns)) {
            parent.problem = problem;
          } else if (!child.equals(parent)) {
            need(parent, new Need.Child(child, key));
          }
        });
    // A child that this very write would give it.
    Map<RowKey, RowPlan> parents = probes.byValue();
    new Probes(plans(childTable, plan -> plan.after != null), plan -> plan.after, columns)
        .byValue().keySet().stream()
            .filter(parents::containsKey)
            .forEach(value -> requireNonNull(parents.get(value)).problem = problem);
  }

  /** Looks for the parents and the unique values that rows to insert or update need. */
  void findParentsAndHolders() throws SQLException {
    for (TargetTable table : tables.keySet()) {
      for (ForeignKey key : table.schema().foreignKeys()) {
        if (table.columns.containsAll(key.columns()) && work.schema().has(key.parent())) {
          findParents(table, key);
        }
      }
      for (Index index : table.schema().indexes()) {
        if (index.uniqueOverAllRows() && table.columns.containsAll(index.columns())) {
          findHolders(table, index);
        }
      }
    }
    spreadProblems();
  }

  private void findParents(TargetTable table, ForeignKey key) throws SQLException {
    int[] columns = table.schema().positionsOf(key.columns());
    Probes probes = claims(table, columns);
    Set<RowPlan> satisfied =
        Set.copyOf(
            probes.found(
                work, work.columnsOf(key.parent(), key.parentColumns()), key.parentColumns()));
    TargetTable parentTable = work.tables().get(key.parent());
    Map<RowKey, RowPlan> arriving =
        parentTable == null || !parentTable.columns.containsAll(key.parentColumns())
            ? Map.of()
            : new Probes(
                    plans(parentTable, plan -> plan.operation() == RowPlan.Operation.INSERT),
                    plan -> plan.after,
                    parentTable.schema().positionsOf(key.parentColumns()))
                .byValue();
    boolean mayYetArrive =
        parentTable != null
            && (parentTable.group == table.group || work.ledger(parentTable).parkedRows() > 0);
    Problem.Kind unmet =
        Strays.arePossible(work, table, parentTable)
            ? Problem.Kind.UNDECIDED
            : mayYetArrive ? Problem.Kind.WAITING : Problem.Kind.REFUSED;
    probes.forEach((plan, values) -> {
      if (satisfied.contains(plan)) {
        return;
      }
      RowPlan parent = arriving.get(RowKey.of(values, false));
      if (parent == null) {
        plan.problem =
            Problem.of(
                unmet,
                "Its parent %s is not in table %s, as its foreign key on %s requires. Sync or insert the parent."
                    .formatted(
                        new Row(key.parentColumns(), Arrays.asList(values)),
                        key.parent(),
                        key.columns()));
      } else if (!parent.equals(plan)) {
        need(plan, new Need.Parent(parent, key));
      }
    });
  }

  private void findHolders(TargetTable table, Index index) throws SQLException {
    int[] columns = table.schema().positionsOf(index.columns());
    claims(table, columns)
        .match(
            work,
            table.rows,
            index.columns(),
            (plan, row) -> {
              RowPlan holder = planOf(table, table.keyOf(row));
              if (holder == null || !holder.changes(columns)) {
                plan.problem =
                    new Problem(
                        Problem.Kind.WAITING,
                        "Row %s already has its value of the unique %s. Change one of the two."
                            .formatted(table.keyRow(table.keyOf(row)), index.columns()),
                        table.row(row));
              } else if (!holder.equals(plan)) {
                need(plan, new Need.UniqueValue(holder, index));
              }
            });
  }

  private Probes claims(TargetTable table, int[] columns) {
    return new Probes(
        plans(table, plan -> plan.after != null && plan.changes(columns)),
        plan -> plan.after,
        columns);
  }

  private List<RowPlan> plans(TargetTable table, Predicate<RowPlan> wanted) {
    return tables.getOrDefault(table, List.of()).stream().filter(wanted).toList();
  }

  private @Nullable RowPlan planOf(TargetTable table, RowKey key) {
    return byKey
        .computeIfAbsent(
            table,
            _ ->
                plans(table, plan -> true).stream()
                    .collect(Collectors.toMap(plan -> plan.key, plan -> plan)))
        .get(key);
  }

  private void need(RowPlan plan, Need need) {
    needs.computeIfAbsent(plan, _ -> new ArrayList<>()).add(need);
  }

  /** Gives a problem to each plan that needs one which has a problem. */
  private void spreadProblems() {
    Map<RowPlan, List<RowPlan>> dependents = new HashMap<>();
    needs.forEach((plan, its) ->
        its.forEach(
            need -> dependents.computeIfAbsent(need.other(), _ -> new ArrayList<>()).add(plan)));
    Deque<RowPlan> blocked = new ArrayDeque<>(dependents.keySet());
    blocked.removeIf(plan -> plan.problem == null);
    while (!blocked.isEmpty()) {
      RowPlan cause = blocked.remove();
      for (RowPlan plan : dependents.getOrDefault(cause, List.of())) {
        if (plan.problem == null) {
          plan.problem = waitingFor(cause);
          blocked.add(plan);
        }
      }
    }
  }

  static Problem waitingFor(RowPlan cause) {
    return Problem.of(
        Problem.Kind.WAITING,
        "It depends on " + cause.describe() + ", which is parked. Settle that first.");
  }

  /** Returns the plans in sets that do not need each other. */
  List<List<RowPlan>> knots(List<RowPlan> plans) {
    Map<RowPlan, List<RowPlan>> knotOf = new HashMap<>();
    plans.forEach(plan -> knotOf.put(plan, new ArrayList<>(List.of(plan))));
    for (RowPlan plan : plans) {
      for (Need need : needsOf(plan)) {
        List<RowPlan> one = requireNonNull(knotOf.get(plan));
        List<RowPlan> other = knotOf.getOrDefault(need.other(), one);
        if (!one.getFirst().equals(other.getFirst())) {
          List<RowPlan> larger = one.size() >= other.size() ? one : other;
          List<RowPlan> smaller = one.size() >= other.size() ? other : one;
          larger.addAll(smaller);
          smaller.forEach(moved -> knotOf.put(moved, larger));
        }
      }
    }
    return plans.stream()
        .filter(plan -> requireNonNull(knotOf.get(plan)).getFirst().equals(plan))
        .map(plan -> requireNonNull(knotOf.get(plan)))
        .toList();
  }
}
