package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.LoggedConflict;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Verification;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.engine.internal.store.Departure;
import dev.tidemark.engine.internal.store.ParkedEntry;
import dev.tidemark.engine.internal.store.Parking;
import dev.tidemark.engine.internal.store.RowVersion;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.internal.store.Trail;
import dev.tidemark.engine.internal.store.VersionTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stores what became of one table's plans: versions, losers and parked rows. */
final class Recorder {
  private final Work work;
  private final TargetTable table;
  private final TableLedger ledger;
  private final VersionTable.Writer versions;
  private final Trail.Writer trail;
  private final Map<RowPlan, @Nullable Object @Nullable []> filterValues = new HashMap<>();

  private Recorder(Work work, TargetTable table) {
    this.work = work;
    this.table = table;
    this.ledger = work.ledger(table);
    this.trail = work.tx().database().ledgers().trail().writer(work.tx(), table.tracked);
    this.versions = table.tracked.versions().writer();
  }

  static void record(Work work, TargetTable table, List<RowPlan> plans) throws SQLException {
    new Recorder(work, table).record(plans);
  }

  private void record(List<RowPlan> plans) throws SQLException {
    List<RowPlan> written =
        plans.stream().filter(plan -> plan.problem == null && plan.writes).toList();
    ReadBack.run(work, table, written);
    written.stream().filter(plan -> !plan.alreadyGone).forEach(this::count);
    readFilterValues(written);
    List<LoggedConflict> losers = new ArrayList<>();
    for (RowPlan plan : plans) {
      if (plan.problem == null) {
        if (plan.version != null) {
          store(plan, plan.version);
        }
        if (!plan.losers.isEmpty()) {
          losers.addAll(plan.losers);
          // The children that a parent's delete removes, and deletes recalled, are no new
          // conflicts.
          boolean own =
              plan.incoming == null
                  || plan.losers.getFirst().kind() == ConflictKind.FORGOTTEN_DELETE;
          table.conflicts += own ? 0 : 1;
        }
      }
    }
    versions.flush(work.connection());
    trail.flush();
    work.tx().database().ledgers().conflicts().add(work.tx(), table.tracked, losers);
  }

  private void readFilterValues(List<RowPlan> written) throws SQLException {
    List<String> columns = table.tracked.filterColumns();
    if (!columns.isEmpty()) {
      List<@Nullable Object @Nullable []> values =
          table.tracked.valuesOf(work.connection(), columns, RowPlan.keys(written));
      for (int i = 0; i < values.size(); i++) {
        filterValues.put(written.get(i), written.get(i).after == null ? null : values.get(i));
      }
    }
  }

  private List<Departure> departures(RowPlan plan) {
    if (table.tracked.filterColumns().isEmpty()) {
      return List.of();
    }
    return trail.changed(
        plan.key,
        plan.stored,
        Collections.singletonList(plan.filterValues),
        filterValues.getOrDefault(plan, plan.filterValues));
  }

  private void count(RowPlan plan) {
    switch (plan.operation()) {
      case INSERT -> table.inserted++;
      case UPDATE -> table.updated++;
      case DELETE -> table.deleted++;
    }
    table.needsReseed |= plan.after != null;
    if (table.request.listsInserts()
        && plan.before == null
        && plan.after != null
        && table.insertedKeys.size() < Verification.MOST_NAMED) {
      table.insertedKeys.add(List.of(Arrays.copyOf(plan.after, plan.key.values().length)));
    }
  }

  private void store(RowPlan plan, Version version) {
    long tick = work.tx().dot().tick();
    ledger.changedTick = tick;
    boolean deleted = plan.after == null;
    if (!deleted
        && version.kind() == Version.Kind.BASELINE
        && version.vector().equals(ledger.baseline)) {
      ledger.baselineTick = tick;
      if (plan.stored != null) {
        versions.remove(plan.key);
      }
      return;
    }
    ReplicaId cameFrom = plan.asSent ? requireNonNull(plan.incoming).source() : null;
    if (!work.source().equals(cameFrom)) {
      work.tx().noteAuthored();
    }
    versions.put(
        new RowVersion(
            plan.key,
            version,
            deleted,
            tick,
            cameFrom,
            departures(plan),
            ExcludedColumns.earlierVersions(work, plan)),
        plan.stored != null);
  }

  /** Parks the plans that have a problem, and clears the entries that the others replace. */
  static void park(Work work, TargetTable table, List<RowPlan> plans) throws SQLException {
    boolean retried =
        plans.stream().anyMatch(plan -> plan.incoming != null && plan.incoming.parkedAs() != null);
    if (!work.ledger(table).lacksSentRows()
        && plans.stream().allMatch(plan -> plan.problem == null)) {
      return;
    }
    // A source's later state of a row replaces its earlier one.
    @Nullable ParkedEntry[] earlier =
        retried
            ? new ParkedEntry[plans.size()]
            : work.parking().find(work.tx(), table.tracked, RowPlan.keys(plans), work.source());
    Parking.Writer writer = work.parking().writer(work.tx(), table.tracked);
    for (int i = 0; i < plans.size(); i++) {
      RowPlan plan = plans.get(i);
      Incoming incoming = plan.incoming;
      if (incoming != null) {
        ParkedEntry old = retried ? incoming.parkedAs() : earlier[i];
        writer.replace(
            old, plan.problem == null ? null : entryOf(work, plan, incoming, plan.problem, old));
      }
    }
    writer.flush();
  }

  private static ParkedEntry entryOf(
      Work work, RowPlan plan, Incoming incoming, Problem problem, @Nullable ParkedEntry old) {
    boolean again = old != null && old.version().equals(incoming.version());
    ParkedEntry.State state =
        problem.kind() == Problem.Kind.REFUSED
            ? ParkedEntry.State.FAILED
            : ParkedEntry.State.WAITING;
    if (incoming.deleted() && !Fitting.keyFits(plan)) {
      state = ParkedEntry.State.DISCARDED; // Nothing to delete, but no tombstone to pass on either.
    } else if (old != null && (again || old.state() == ParkedEntry.State.PARKED)) {
      state = old.state();
    }
    return new ParkedEntry(
        plan.key,
        incoming.source(),
        state,
        incoming.version(),
        incoming.deleted(),
        plan.table.row(incoming.values()),
        incoming.sourceTypes().stream()
            .map(type -> ColumnType.of(type.kind(), type.size(), type.scale()))
            .toList(),
        problem.reason(),
        problem.blockingRow(),
        problem.kind() == Problem.Kind.KEY_CLASH,
        incoming.fault() != null
            ? ParkedEntry.Retry.NONE
            : plan.table.slice != null ? ParkedEntry.Retry.OWN_SOURCE : ParkedEntry.Retry.ANY,
        old != null && again ? old.parkedAt() : work.tx().now());
  }
}
