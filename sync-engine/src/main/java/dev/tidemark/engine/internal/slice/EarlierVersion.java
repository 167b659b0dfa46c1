package dev.tidemark.engine.internal.slice;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.api.schema.Column;
import dev.tidemark.engine.internal.codec.Decoder;
import dev.tidemark.engine.internal.codec.Encoder;
import dev.tidemark.engine.internal.store.RowVersion;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.internal.store.TrackedTable;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A version that a row had before changes to columns that some scope leaves out. For that scope the
 * row has it still, so those changes are neither sent nor in conflict with a member's edit.
 *
 * @param changedSince the ids of the columns that have changed since
 */
public record EarlierVersion(
    Set<Integer> changedSince, Version version, long tick, @Nullable ReplicaId cameFrom) {

  /**
   * Returns what a row keeps when an update changes these columns, oldest first.
   *
   * @param old its entry before the update, or null if it had the baseline
   */
  public static List<EarlierVersion> afterUpdate(
      TrackedTable table,
      TableLedger ledger,
      @Nullable RowVersion old,
      Collection<String> columns) {
    Set<Integer> changed = columns.stream().map(table::columnId).collect(toSet());
    if (changed.isEmpty()
        || !table.needs().excluded().containsAll(changed)
        || (old != null && old.deleted())) {
      return List.of();
    }
    Map<Set<Integer>, EarlierVersion> oldest = new LinkedHashMap<>();
    for (EarlierVersion each : old == null ? List.<EarlierVersion>of() : old.earlier()) {
      Set<Integer> since = new HashSet<>(each.changedSince);
      since.addAll(changed);
      oldest.putIfAbsent(since, new EarlierVersion(since, each.version, each.tick, each.cameFrom));
    }
    oldest.putIfAbsent(
        changed,
        old == null
            ? new EarlierVersion(
                changed, Version.baseline(ledger.baseline), ledger.baselineTick, null)
            : new EarlierVersion(changed, old.version(), old.tick(), old.cameFrom()));
    return List.copyOf(oldest.values());
  }

  /** Returns the ids of the columns whose changes can show in these. A formula may read any. */
  public static Set<Integer> columnsBehind(TrackedTable table, List<String> columns) {
    boolean computes = !table.schema().columns(columns).stream().allMatch(Column::insertable);
    return (computes ? table.schema().columnNames() : columns)
        .stream().map(table::columnId).collect(toSet());
  }

  public void write(Encoder out) {
    out.list(changedSince, id -> out.count(id));
    out.version(version);
    out.count(tick);
    out.optional(cameFrom, out::replica);
  }

  public static EarlierVersion read(Decoder in) {
    return new EarlierVersion(
        Set.copyOf(in.list(in::integer)), in.version(), in.count(), in.optional(in::replica));
  }
}
