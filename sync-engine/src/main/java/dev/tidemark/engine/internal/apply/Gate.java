package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.slice.Past;
import dev.tidemark.engine.internal.slice.Slicer;
import dev.tidemark.engine.internal.slice.Standing;
import dev.tidemark.engine.internal.slice.TableSlice;
import dev.tidemark.engine.internal.store.KnownSchema;
import dev.tidemark.engine.internal.store.Ledgers;
import dev.tidemark.engine.internal.store.Peer;
import dev.tidemark.engine.internal.store.Peers;
import dev.tidemark.engine.internal.store.TrackedTable;
import dev.tidemark.engine.internal.store.Trail;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Checks a member's upload against its filter: the row that it writes, and the row that it
 * replaces.
 */
final class Gate {
  private final Work work;
  private final TargetTable table;
  private final TableSlice slice;
  private final Peer reader;
  private final Slicer slicer;
  private final Trail.Writer notices;

  private Gate(Work work, TargetTable table, TableSlice slice) throws SQLException {
    this.work = work;
    this.table = table;
    this.slice = slice;
    Ledgers ledgers = work.tx().database().ledgers();
    this.reader = ledgers.peers().read(work.connection(), Peers.Role.READER, work.source());
    Past past =
        new Past(
            work.hasGrants() ? reader.cursor(work.ledger(table)) : Past.UNASKED,
            ledgers.trail(),
            _ -> Map.of());
    this.slicer = new Slicer(work.connection(), work.schema(), work.scope(), past, work.source());
    this.notices = ledgers.trail().writer(work.tx(), table.tracked);
  }

  /** Returns the plans that may go on to be decided. The others are rejected, or have to wait. */
  static List<RowPlan> admit(Work work, TargetTable table, List<RowPlan> plans, boolean lastChance)
      throws SQLException {
    TableSlice slice = table.slice;
    return slice == null ? plans : new Gate(work, table, slice).admit(plans, lastChance);
  }

  /** Returns whether all of these rows are the member's to change. */
  static boolean holdsAll(Work work, List<RowPlan> plans) throws SQLException {
    for (Map.Entry<TargetTable, List<RowPlan>> each : RowPlan.byTable(plans).entrySet()) {
      if (each.getKey().slice != null
          && !work
              .slicer()
              .standings(each.getKey().name(), RowPlan.keys(each.getValue()))
              .values()
              .stream()
              .allMatch(Standing::isIn)) {
        return false;
      }
    }
    return true;
  }

  private List<RowPlan> admit(List<RowPlan> plans, boolean lastChance) throws SQLException {

    Map<RowKey, Standing> held =
        slicer.standings(
            table.name(),
            RowPlan.keys(plans.stream().filter(plan -> plan.before != null).toList()));
    Set<RowPlan> stopped = new HashSet<>();
    List<RowPlan> live = new ArrayList<>();
    for (RowPlan plan : plans) {
      Standing standing = held.get(plan.key);
      if (plan.after != null && (standing == null || !standing.isIn())) {
        // Nothing else tells that the member holds it, and it may never come to be in the slice.
        notices.notice(work.source(), plan.key);
      }
      if (!isNews(plan)) {
        continue;
      }
      if (standing != null && !standing.isIn()) {
        reject(plan);
        stopped.add(plan);
      } else if (plan.after != null && plan.problem == null) {
        live.add(plan);
      }
    }
    List<@Nullable Object[]> values = live.stream().map(this::filterValues).toList();
    BitSet admitted = slicer.admits(table.name(), values);
    Set<Integer> waiting = waitingForParents(values, admitted, lastChance);
    admitted.andNot(grantingDeletedRows(values));
    for (int i = 0; i < live.size(); i++) {
      RowPlan plan = live.get(i);
      if (waiting.contains(i)) {
        plan.problem =
            Problem.of(
                Problem.Kind.UNDECIDED,
                "Its parent is not here, so it is not known to be within the filter. Sync or insert the parent.");
      } else if (!admitted.get(i)) {
        reject(plan);
      }
      if (!admitted.get(i)) {
        stopped.add(plan);
      }
    }
    notices.flush();
    return plans.stream().filter(plan -> !stopped.contains(plan)).toList();
  }

  private boolean isNews(RowPlan plan) {
    Version held = plan.heldVersion(work.tx().ledger());
    Version sent = requireNonNull(plan.incoming).version();
    return !Evictions.isEviction(sent) && (held == null || !held.vector().covers(sent.vector()));
  }

  /** Returns what the filtered columns would hold. One that does not travel keeps its value. */
  private @Nullable Object[] filterValues(RowPlan plan) {
    List<String> columns = table.tracked.filterColumns();
    @Nullable Object[] values =
        plan.filterValues == null ? new Object[columns.size()] : plan.filterValues.clone();
    for (int i = 0; i < values.length; i++) {
      int position = table.columns.indexOf(columns.get(i));
      boolean stays =
          position < 0
              || (plan.before != null
                  && requireNonNull(plan.incoming)
                      .sourceTypes()
                      .get(position)
                      .equals(ColumnType.UNSETTLED));
      values[i] = stays ? values[i] : requireNonNull(plan.after)[position];
    }
    return values;
  }

  /**
   * A missing parent may still arrive, be parked, or have been deleted: none of that is trespass.
   */
  private Set<Integer> waitingForParents(
      List<@Nullable Object[]> values, BitSet admitted, boolean lastChance) throws SQLException {
    Set<Integer> waiting = new HashSet<>();
    for (KnownSchema.Reference reference : slice.parents()) {
      Map<Integer, RowKey> parents = new HashMap<>();
      for (int i = admitted.nextClearBit(0); i < values.size(); i = admitted.nextClearBit(i + 1)) {
        RowKey parent = slicer.target(reference, values.get(i));
        if (parent != null && slicer.meetsFilter(table.name(), values.get(i))) {
          parents.put(i, parent);
        }
      }
      TrackedTable parentTable = work.schema().table(reference.key().parent());
      List<RowKey> keys = parents.values().stream().distinct().toList();
      Map<RowKey, Standing> standings = slicer.standings(parentTable.name(), keys);
      long read = reader.cursor(work.tx().ledger().of(parentTable));
      Set<RowKey> parked =
          work.parking().contains(work.tx(), parentTable, keys).stream()
              .mapToObj(keys::get)
              .collect(toSet());
      parents.forEach((position, key) -> {
        Standing parent = requireNonNull(standings.get(key));
        // A parent that is here but not granted may be granted later in the pass.
        boolean mayYetBeIn = !parent.exists() || work.hasGrants();
        // A delete that the member has not read has yet to meet the child there, as a conflict.
        if ((mayYetBeIn && !lastChance) || parked.contains(key) || parent.wasDeletedAfter(read)) {
          waiting.add(position);
        }
      });
    }
    return waiting;
  }

  /**
   * Finds the access rows whose target stays deleted. Were they parked here, they would keep the
   * member from evicting it.
   */
  private BitSet grantingDeletedRows(List<@Nullable Object[]> values) throws SQLException {
    BitSet dangling = new BitSet();
    for (TableSlice other : work.schema().view(work.scope()).slices().values()) {
      for (KnownSchema.Reference grant : other.grants()) {
        if (grant.child().equals(table.name())) {
          List<@Nullable RowKey> keys = new ArrayList<>();
          values.forEach(each -> keys.add(slicer.target(grant, each)));
          Set<RowKey> gone = goneForGood(work.schema().table(other.table()), keys);
          IntStream.range(0, keys.size())
              .filter(i -> gone.contains(keys.get(i)))
              .forEach(dangling::set);
        }
      }
    }
    return dangling;
  }

  private Set<RowKey> goneForGood(TrackedTable target, List<@Nullable RowKey> wanted)
      throws SQLException {
    List<RowKey> keys = wanted.stream().filter(Objects::nonNull).distinct().toList();
    Map<RowKey, Standing> standings = slicer.standings(target.name(), keys);
    BitSet parked = work.parking().contains(work.tx(), target, keys);
    long read = reader.cursor(work.tx().ledger().of(target));
    Set<RowKey> gone = new HashSet<>();
    for (int i = parked.nextClearBit(0); i < keys.size(); i = parked.nextClearBit(i + 1)) {
      Standing row = requireNonNull(standings.get(keys.get(i)));
      if (!row.exists() && !row.wasDeletedAfter(read)) {
        gone.add(row.key());
      }
    }
    return gone;
  }

  private void reject(RowPlan plan) {
    Resolving resolving = new Resolving(work);
    Version held = plan.heldVersion(work.tx().ledger());
    plan.problem = null;
    if (held == null || Evictions.isEviction(held)) {
      plan.losers = List.of(resolving.loser(plan, ConflictKind.OUTSIDE_FILTER, null, plan.after));
    } else {
      // The row's version then replaces the member's, should the row come back to it.
      resolving.pick(plan, held, true, ConflictKind.OUTSIDE_FILTER);
    }
    notices.notice(work.source(), plan.key);
  }
}
