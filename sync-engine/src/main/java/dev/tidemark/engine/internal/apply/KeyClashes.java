package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.ParkedEntry;
import dev.tidemark.engine.internal.store.Rows;
import dev.tidemark.engine.internal.store.TrackedTable;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps a row from adopting the children of another that has the same key and is parked. */
final class KeyClashes {
  private final Work work;
  private final Set<List<Object>> fresh = new HashSet<>();

  KeyClashes(Work work) {
    this.work = work;
  }

  /** Parks the children among one table's plans. Parents' tables must come first. */
  void parkChildren(TargetTable table, List<RowPlan> plans) throws SQLException {
    remember(plans);
    for (ForeignKey key : table.schema().foreignKeys()) {
      if (work.isSynced(key.parent())
          && (!fresh.isEmpty() || requireNonNull(work.ledger(key.parent())).lacksSentRows())) {
        parkChildren(table, key, plans);
      }
    }
    remember(plans);
  }

  private void remember(List<RowPlan> plans) {
    for (RowPlan plan : plans) {
      if (plan.problem != null && plan.problem.kind() == Problem.Kind.KEY_CLASH) {
        fresh.add(List.of(plan.table.name(), plan.key, requireNonNull(plan.incoming).source()));
      }
    }
  }

  private void parkChildren(TargetTable table, ForeignKey key, List<RowPlan> plans)
      throws SQLException {
    TrackedTable parent = work.schema().table(key.parent());
    int[] columns = referringColumns(table, key, parent);
    if (columns.length == 0) {
      return;
    }
    Map<ReplicaId, Map<RowPlan, RowKey>> parents = new HashMap<>();
    for (RowPlan plan : plans) {
      Incoming incoming = requireNonNull(plan.incoming);
      @Nullable Object[] sent = Arrays.copyOf(incoming.values(), table.columns.size());
      @Nullable Object[] reference = Rows.pick(sent, columns);
      if (plan.version != null
          && plan.losers.stream().noneMatch(loser -> loser.kind() == ConflictKind.OUTSIDE_FILTER)
          && !Evictions.isEviction(plan.version)
          && !Rows.hasNull(reference)) {
        parents
            .computeIfAbsent(incoming.source(), source -> new LinkedHashMap<>())
            .put(plan, parent.key(reference));
      }
    }
    for (Map.Entry<ReplicaId, Map<RowPlan, RowKey>> from : parents.entrySet()) {
      List<RowKey> keys = List.copyOf(from.getValue().values());
      @Nullable ParkedEntry[] entries = work.parking().find(work.tx(), parent, keys, from.getKey());
      int position = 0;
      for (RowPlan plan : from.getValue().keySet()) {
        ParkedEntry entry = entries[position];
        RowKey parentOfPlan = keys.get(position++);
        boolean itself = parent.name().equals(table.name()) && parentOfPlan.equals(plan.key);
        if (!itself
            && ((entry != null && entry.keyClash())
                || fresh.contains(List.of(parent.name(), parentOfPlan, from.getKey())))) {
          plan.problem =
              Problem.of(
                  Problem.Kind.KEY_CLASH,
                  "Its parent in table "
                      + parent.name()
                      + " is parked, since another row here has the same key. Settle that row first.");
        }
      }
    }
  }

  /** Returns where a table's rows hold their parent's primary key. Empty if they do not. */
  static int[] referringColumns(TargetTable table, ForeignKey key, TrackedTable parent) {
    List<String> parentKey = parent.schema().primaryKey();
    if (!key.parentColumns().containsAll(parentKey) || !table.columns.containsAll(key.columns())) {
      return new int[0];
    }
    return table
        .schema()
        .positionsOf(
            parentKey.stream()
                .map(name -> key.columns().get(key.parentColumns().indexOf(name)))
                .toList());
  }
}
