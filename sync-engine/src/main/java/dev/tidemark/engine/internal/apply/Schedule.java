package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;

/**
 * One attempt to write some plans in an order that their needs allow. Where they need each other in
 * a circle, a row takes a step between: a NULL for a reference, or a spare for a unique value.
 */
final class Schedule {
  private static final int MOST_AT_ONCE = 200;

  private final Work work;
  private final Swap swap;
  private final Statements statements;
  private final Set<RowPlan> pending;
  private final Map<RowPlan, List<Need>> open = new HashMap<>();
  private final Map<RowPlan, List<RowPlan>> dependents = new HashMap<>();
  private final Map<RowPlan, Integer> waits = new HashMap<>();

  private Schedule(Work work, List<RowPlan> plans, Tangle tangle, Swap swap) {
    this.work = work;
    this.swap = swap;
    this.statements = new Statements(work);
    this.pending = new LinkedHashSet<>(plans);
    for (RowPlan plan : plans) {
      List<Need> needs = new ArrayList<>(tangle.needsOf(plan));
      needs.removeIf(need -> !pending.contains(need.other()));
      open.put(plan, needs);
    }
  }

  static void write(Work work, List<RowPlan> plans, Tangle tangle, Swap swap) throws SQLException {
    if (tangle.hasNeeds()) {
      new Schedule(work, plans, tangle, swap).run();
      return;
    }
    Statements statements = new Statements(work);
    for (RowPlan.Operation operation : RowPlan.Operation.values()) {
      List<RowPlan> alike = plans.stream().filter(plan -> plan.operation() == operation).toList();
      for (List<RowPlan> run : RowPlan.byTable(alike).values()) {
        work.deadline().check();
        statements.write(run, false);
      }
    }
  }

  /** Returns the ways of freeing unique values that could work for these plans, gentlest first. */
  static List<Swap> swapsToTry(Work work, List<RowPlan> plans, Tangle tangle) throws SQLException {
    if (plans.isEmpty()) {
      return List.of();
    }
    Set<RowPlan> present = tangle.hasNeeds() ? Set.copyOf(plans) : Set.of();
    List<RowPlan> holders =
        present.stream()
            .flatMap(plan -> tangle.needsOf(plan).stream())
            .filter(need -> isHeldByUpdate(need) && present.contains(need.other()))
            .map(Need::other)
            .toList();
    List<Swap> swaps = new ArrayList<>();
    if (!holders.isEmpty() && plans.size() <= MOST_AT_ONCE) {
      swaps.add(Swap.AT_ONCE);
    }
    swaps.add(Swap.SPARE_VALUE);
    if (!holders.isEmpty() && Statements.canLiftOut(work, holders)) {
      swaps.add(Swap.LIFT_OUT);
    }
    return List.copyOf(swaps);
  }

  /** Returns the plans with each after those that it needs, as far as no circle prevents that. */
  static List<RowPlan> inOrderOfNeeds(List<RowPlan> plans, Tangle tangle) {
    Set<RowPlan> unseen = new HashSet<>(plans);
    List<RowPlan> ordered = new ArrayList<>();
    Deque<RowPlan> path = new ArrayDeque<>();
    Deque<Iterator<Need>> branches = new ArrayDeque<>();
    for (RowPlan start : plans) {
      for (RowPlan next = start; next != null || !path.isEmpty(); ) {
        if (next != null && unseen.remove(next)) {
          path.push(next);
          branches.push(tangle.needsOf(next).iterator());
        }
        next =
            !path.isEmpty() && branches.element().hasNext()
                ? branches.element().next().other()
                : null;
        if (next == null && !path.isEmpty()) {
          ordered.add(path.pop());
          branches.pop();
        }
      }
    }
    return ordered;
  }

  private static boolean isHeldByUpdate(Need need) {
    return need instanceof Need.UniqueValue && need.other().after != null;
  }

  private void run() throws SQLException {
    // A set-based update takes its rows in any order, so a chain of unique values is undone too.
    cut((plan, need) ->
        isHeldByUpdate(need)
            && (swap != Swap.AT_ONCE || plan.operation() == RowPlan.Operation.UPDATE));
    writeWhatIsReady();
    if (!pending.isEmpty()) {
      cut(Schedule::canBeCut);
      writeWhatIsReady();
    }
    statements.writeTogether(List.copyOf(pending));
    statements.finish();
  }

  private static boolean canBeCut(RowPlan plan, Need need) {
    if (need instanceof Need.Parent parent) {
      return Statements.nullableColumn(plan.table, parent.key()) >= 0;
    } else if (need instanceof Need.Child child) {
      return Statements.nullableColumn(child.other().table, child.key()) >= 0;
    }
    return true;
  }

  /** Removes some needs, by having rows take a step between. */
  private void cut(BiPredicate<RowPlan, Need> chosen) throws SQLException {
    for (RowPlan plan : pending) {
      for (Iterator<Need> needs = needsOf(plan).iterator(); needs.hasNext(); ) {
        Need need = needs.next();
        if (pending.contains(need.other()) && chosen.test(plan, need)) {
          needs.remove();
          stepAround(plan, need);
        }
      }
    }
    statements.takeSteps();
  }

  private void stepAround(RowPlan plan, Need need) {
    if (need instanceof Need.Parent parent) {
      statements.writeWithoutParent(plan, parent.key());
    } else if (need instanceof Need.Child child) {
      statements.detach(child.other(), child.key());
    } else if (need instanceof Need.UniqueValue unique) {
      if (swap == Swap.LIFT_OUT && isHeldByUpdate(need)) {
        statements.liftOut(unique.other());
      } else if (swap != Swap.AT_ONCE || !isHeldByUpdate(need)) {
        statements.giveUp(unique.other(), unique.index());
      }
    }
  }

  /** Writes each plan whose needs are met, in runs of one table and one operation. */
  private void writeWhatIsReady() throws SQLException {
    Map<List<Object>, List<RowPlan>> ready = new LinkedHashMap<>();
    countWaits();
    for (RowPlan plan : pending) {
      if (!waits.containsKey(plan)) {
        enqueue(ready, plan);
      }
    }
    while (!ready.isEmpty()) {
      List<Object> kind = Collections.min(ready.keySet(), Schedule::byUrgency);
      List<RowPlan> run = requireNonNull(ready.get(kind));
      // The run grows while it is walked: a row may follow its parent within one statement.
      for (int i = 0; i < run.size(); i++) {
        pending.remove(run.get(i));
        for (RowPlan freed : dependents.getOrDefault(run.get(i), List.of())) {
          if (waits.merge(freed, -1, Integer::sum) == 0) {
            enqueue(ready, freed);
          }
        }
      }
      ready.remove(kind);
      work.deadline().check();
      statements.write(run, swap == Swap.AT_ONCE);
    }
  }

  private void countWaits() {
    waits.clear();
    dependents.clear();
    for (RowPlan plan : pending) {
      for (Need need : needsOf(plan)) {
        if (pending.contains(need.other())) {
          waits.merge(plan, 1, Integer::sum);
          dependents.computeIfAbsent(need.other(), _ -> new ArrayList<>()).add(plan);
        }
      }
    }
  }

  private void enqueue(Map<List<Object>, List<RowPlan>> ready, RowPlan plan) {
    ready
        .computeIfAbsent(
            List.of(statements.operationOf(plan), plan.table), kind -> new ArrayList<>())
        .add(plan);
  }

  // Deletes free what updates may want, and updates what inserts may want.
  private static int byUrgency(List<Object> one, List<Object> other) {
    return ((RowPlan.Operation) one.getFirst()).compareTo((RowPlan.Operation) other.getFirst());
  }

  private List<Need> needsOf(RowPlan plan) {
    return requireNonNull(open.get(plan));
  }

  /** How a row that is being updated gives up a unique value that another needs. */
  enum Swap {
    /** All in one statement, where the database checks at its end. */
    AT_ONCE,
    /** It holds NULL or a spare value meanwhile. */
    SPARE_VALUE,
    /** It is deleted and inserted again, where nothing refers to it. */
    LIFT_OUT
  }
}
