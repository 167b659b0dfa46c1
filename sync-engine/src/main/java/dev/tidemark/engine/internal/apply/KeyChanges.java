package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.tidemark.engine.dialect.RowUpdate;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.KnownSchema;
import dev.tidemark.engine.internal.store.Rows;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Applies a changed key as the update that it was, where a delete and an insert cannot do: the
 * row's children refer to it by a value that stays, so the old row can neither go nor stand beside
 * the new.
 */
final class KeyChanges {
  private KeyChanges() {}

  /** Returns the deletes that are halves of key changes, whether or not those could be applied. */
  static Set<RowPlan> apply(Work work, List<RowPlan> plans) throws SQLException {
    Set<RowPlan> halves = new HashSet<>();
    for (Map.Entry<TargetTable, List<RowPlan>> each : RowPlan.byTable(plans).entrySet()) {
      TargetTable table = each.getKey();
      Map<List<Object>, RowPlan> inserts = new HashMap<>();
      for (RowPlan plan : each.getValue()) {
        if (plan.problem != null
            && plan.version != null
            && plan.before == null
            && plan.after != null) {
          identities(work, plan, plan.twin != null ? plan.twin : plan.after)
              .forEach(identity -> inserts.put(identity, plan));
        }
      }
      for (RowPlan delete : each.getValue()) {
        if (delete.before != null
            && delete.problem != null
            && delete.problem.kind() == Problem.Kind.HAS_CHILDREN) {
          Optional<RowPlan> insert =
              identities(work, delete, delete.before).stream()
                  .map(inserts::get)
                  .filter(Objects::nonNull)
                  .findFirst();
          if (insert.isPresent()) {
            halves.add(delete);
            rekey(work, table, delete, insert.get());
          }
        }
      }
    }
    return halves;
  }

  /** Returns the values by which children may refer to a row, each with the row's source. */
  private static List<List<Object>> identities(Work work, RowPlan plan, @Nullable Object[] row) {
    List<List<Object>> identities = new ArrayList<>();
    for (KnownSchema.Reference reference : work.syncedReferencesTo(plan.table)) {
      List<String> columns = reference.key().parentColumns();
      @Nullable Object[] values = Rows.pick(row, plan.table.schema().positionsOf(columns));
      if (!Rows.hasNull(values)) {
        identities.add(
            List.of(requireNonNull(plan.incoming).source(), columns, RowKey.of(values, false)));
      }
    }
    return identities;
  }

  private static void rekey(Work work, TargetTable table, RowPlan delete, RowPlan insert)
      throws SQLException {
    @Nullable Object[] after = requireNonNull(insert.after);
    @Nullable Object[] moved = requireNonNull(delete.before).clone();
    System.arraycopy(after, 0, moved, 0, table.rows.key().size());
    try {
      work.tx().mute(null);
      table.loggedOwnWrites = true;
      work.tx()
          .atomically(() -> {
            table.rows.changeKey(work.connection(), delete.key.values(), insert.key.values());
            table.rows.update(work.connection(), List.of(new RowUpdate(moved, after)));
          });
    } catch (SQLException e) {
      if (work.dialect().transactions().classify(e).blamesRows()) {
        return; // Both stay parked.
      }
      throw e;
    }
    delete.problem = null;
    insert.problem = null;
    Applier.record(work, List.of(delete, insert));
  }
}
