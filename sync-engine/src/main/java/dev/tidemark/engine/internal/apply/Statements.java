package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.api.schema.Index;
import dev.tidemark.engine.dialect.CycleWriter;
import dev.tidemark.engine.dialect.RowUpdate;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.internal.store.KnownSchema;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sends one attempt's writes to the database, and tracks rows that are at a step between. */
final class Statements {
  private final Work work;
  private final SpareValues spares = new SpareValues();

  /** What the table holds of a row that has taken a step. */
  private final Map<RowPlan, @Nullable Object @Nullable []> current = new HashMap<>();

  /** Steps to take before anything else is written. */
  private final Map<RowPlan, @Nullable Object @Nullable []> steps = new LinkedHashMap<>();

  /** Rows that go in without a reference, and get it at the end. */
  private final Map<RowPlan, @Nullable Object[]> partial = new LinkedHashMap<>();

  Statements(Work work) {
    this.work = work;
  }

  /** Returns the position of a column whose NULL switches a foreign key off, or -1. */
  static int nullableColumn(TargetTable table, ForeignKey key) {
    return IntStream.of(table.schema().positionsOf(key.columns()))
        .filter(position -> position >= 0 && table.schema().columns().get(position).nullable())
        .findFirst()
        .orElse(-1);
  }

  /** Returns whether deleting the rows and inserting them again would go unnoticed. */
  static boolean canLiftOut(Work work, List<RowPlan> plans) throws SQLException {
    for (Map.Entry<TargetTable, List<RowPlan>> each : RowPlan.byTable(plans).entrySet()) {
      TargetTable table = each.getKey();
      boolean whole =
          table.tracked.schema().columns().stream()
              .allMatch(column -> !column.insertable() || table.columns.contains(column.name()));
      if (!whole || table.tracked.hasHostTriggers()) {
        return false;
      }
      for (KnownSchema.Reference reference : work.schema().referencesTo(table.name())) {
        ForeignKey key = reference.key();
        if (!table.columns.containsAll(key.parentColumns())
            || !new Probes(
                    each.getValue(),
                    plan -> plan.before,
                    table.schema().positionsOf(key.parentColumns()))
                .found(work, work.columnsOf(reference.child(), key.columns()), key.columns())
                .isEmpty()) {
          return false;
        }
      }
    }
    return true;
  }

  void writeWithoutParent(RowPlan plan, ForeignKey key) {
    partial
            .computeIfAbsent(plan, _ -> requireNonNull(plan.after).clone())[
            nullableColumn(plan.table, key)] =
        null;
  }

  void detach(RowPlan child, ForeignKey key) {
    step(child, nullableColumn(child.table, key), null);
  }

  void liftOut(RowPlan holder) {
    steps.put(holder, null);
  }

  void giveUp(RowPlan holder, Index index) {
    boolean mayBeNull = work.dialect().nullsAreDistinct();
    SpareValues.columnFor(holder.table.schema(), index, mayBeNull)
        .ifPresent(column ->
            step(
                holder,
                holder.table.schema().positionOf(column.name()),
                column.nullable() && mayBeNull ? null : spares.next(column.type())));
  }

  private void step(RowPlan plan, int column, @Nullable Object value) {
    @Nullable Object[] row = steps.containsKey(plan) ? steps.get(plan) : held(plan);
    if (row != null) {
      row = row.clone();
      row[column] = value;
      steps.put(plan, row);
    }
  }

  void takeSteps() throws SQLException {
    for (List<RowPlan> plans : RowPlan.byTable(steps.keySet()).values()) {
      Map<Boolean, List<RowPlan>> lifted =
          plans.stream().collect(Collectors.partitioningBy(plan -> steps.get(plan) == null));
      for (List<RowPlan> alike : lifted.values()) {
        send(alike, steps::get, false);
      }
    }
    current.putAll(steps);
    steps.clear();
  }

  RowPlan.Operation operationOf(RowPlan plan) {
    return plan.after != null && held(plan) == null ? RowPlan.Operation.INSERT : plan.operation();
  }

  /** Writes plans that share a table and an operation. */
  void write(List<RowPlan> plans, boolean atOnce) throws SQLException {
    send(plans, this::target, atOnce);
  }

  /** Writes plans that need each other through references that cannot be NULL. */
  void writeTogether(List<RowPlan> plans) throws SQLException {
    Optional<CycleWriter> together = work.dialect().cycleWriter();
    for (RowPlan.Operation operation :
        List.of(RowPlan.Operation.INSERT, RowPlan.Operation.UPDATE, RowPlan.Operation.DELETE)) {
      Map<TargetTable, List<RowPlan>> tables =
          RowPlan.byTable(plans.stream().filter(plan -> operationOf(plan) == operation).toList());
      if (together.isPresent() && operation != RowPlan.Operation.UPDATE && !tables.isEmpty()) {
        sendTogether(together.get(), tables, operation == RowPlan.Operation.INSERT);
      } else {
        for (List<RowPlan> ofTable : tables.values()) {
          write(ofTable, false);
        }
      }
    }
  }

  private void sendTogether(
      CycleWriter writer, Map<TargetTable, List<RowPlan>> tables, boolean insert)
      throws SQLException {
    work.tx().mute(null);
    Map<SqlTable, List<@Nullable Object[]>> rows = new LinkedHashMap<>();
    tables.forEach((table, plans) -> {
      table.loggedOwnWrites = true;
      rows.put(
          table.rows,
          plans.stream()
              .map(plan -> insert ? requireNonNull(target(plan)) : plan.key.values())
              .toList());
    });
    if (insert) {
      writer.insert(work.connection(), rows);
    } else {
      writer.delete(work.connection(), rows);
    }
  }

  /** Gives the rows that went in without a reference their real values. */
  void finish() throws SQLException {
    current.putAll(partial);
    for (List<RowPlan> plans : RowPlan.byTable(partial.keySet()).values()) {
      send(plans, plan -> plan.after, false);
    }
  }

  private @Nullable Object @Nullable [] held(RowPlan plan) {
    return current.isEmpty() ? plan.before : current.getOrDefault(plan, plan.before);
  }

  private @Nullable Object @Nullable [] target(RowPlan plan) {
    return partial.isEmpty() ? plan.after : partial.getOrDefault(plan, plan.after);
  }

  private void send(
      List<RowPlan> plans, Function<RowPlan, @Nullable Object @Nullable []> next, boolean atOnce)
      throws SQLException {
    if (plans.isEmpty()) {
      return;
    }
    RowPlan first = plans.getFirst();
    TargetTable table = first.table;
    // A host's trigger may write other rows of the same table, and those changes must be logged.
    boolean muted = !table.tracked.hasHostTriggers();
    work.tx().mute(muted ? table.tracked.capture() : null);
    table.loggedOwnWrites |= !muted;
    if (next.apply(first) == null) {
      table.rows.delete(work.connection(), plans.stream().map(plan -> plan.key.values()).toList());
    } else if (held(first) == null) {
      List<@Nullable Object[]> rows =
          plans.stream().map(plan -> requireNonNull(next.apply(plan))).toList();
      if (table.drawnIfNull.length == 0) {
        table.rows.insert(work.connection(), rows);
      } else {
        MissingDefaults.insert(work, table, rows);
      }
    } else {
      List<RowUpdate> updates =
          plans.stream()
              .map(plan ->
                  new RowUpdate(
                      requireNonNull(held(plan)),
                      MissingDefaults.keptFrom(
                          requireNonNull(held(plan)), table, requireNonNull(next.apply(plan)))))
              .toList();
      if (atOnce) {
        table.rows.updateAtOnce(work.connection(), updates);
      } else {
        table.rows.update(work.connection(), updates);
      }
    }
    if (!muted) {
      ReadBack.checkNoneWasCancelled(work, table, plans, next.apply(first) != null);
    }
  }
}
