package dev.tidemark.engine.internal.apply;

import dev.tidemark.api.LoggedConflict;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.Ledger;
import dev.tidemark.engine.internal.store.RowVersion;
import dev.tidemark.engine.value.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One row on its way through a pass: what is here, what arrived, and what is to become of it. */
final class RowPlan {
  final TargetTable table;
  final RowKey key;

  /** Null for a change that this replica makes by itself, to settle a conflict. */
  final @Nullable Incoming incoming;

  /** The row here. */
  @Nullable Object @Nullable [] before;

  /** What the columns that filters read hold here. */
  @Nullable Object @Nullable [] filterValues;

  /** Its entry in the version table. */
  @Nullable RowVersion stored;

  /** A row whose key the database takes as equal, though it is not the same. */
  @Nullable Object @Nullable [] twin;

  /** The row to be, or null for none. Until a decision, the incoming row. */
  @Nullable Object @Nullable [] after;

  /** The version to be, or null to leave the row alone. */
  @Nullable Version version;

  /** Whether that version is exactly what the source sent. */
  boolean asSent;

  /** Whether {@link #before} only stands in for a deleted row that may have left children. */
  boolean alreadyGone;

  boolean writes;
  @Nullable Problem problem;
  List<LoggedConflict> losers = List.of();

  RowPlan(TargetTable table, RowKey key, @Nullable Incoming incoming) {
    this.table = table;
    this.key = key;
    this.incoming = incoming;
  }

  void become(@Nullable Object @Nullable [] row, Version next) {
    after = row;
    version = next;
    asSent = false;
    writes = !table.sameContent(before, row);
  }

  void release() {
    before = null;
    twin = null;
    after = null;
  }

  void leaveAlone() {
    version = null;
    writes = false;
    problem = null;
  }

  Operation operation() {
    return after == null ? Operation.DELETE : before == null ? Operation.INSERT : Operation.UPDATE;
  }

  /** Returns whether it removes the row, or gives these columns other values. */
  boolean changes(int[] columns) {
    if (before == null || after == null) {
      return true;
    }
    for (int column : columns) {
      if (!Values.same(before[column], after[column])) {
        return true;
      }
    }
    return false;
  }

  /** Returns the version of the row here, or null if there never was one. */
  @Nullable Version heldVersion(Ledger ledger) {
    if (stored != null) {
      return stored.version();
    }
    return before == null ? null : Version.baseline(ledger.of(table.tracked).baseline);
  }

  String describe() {
    return "row " + table.keyRow(key) + " of table " + table.name();
  }

  static Map<TargetTable, List<RowPlan>> byTable(Collection<RowPlan> plans) {
    Map<TargetTable, List<RowPlan>> tables = new LinkedHashMap<>();
    for (RowPlan plan : plans) {
      tables.computeIfAbsent(plan.table, table -> new ArrayList<>()).add(plan);
    }
    return tables;
  }

  static List<RowKey> keys(List<RowPlan> plans) {
    return plans.stream().map(plan -> plan.key).toList();
  }

  enum Operation {
    DELETE,
    UPDATE,
    INSERT
  }
}
