package dev.tidemark.engine.internal.apply;

import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.ParkedEntry;
import dev.tidemark.engine.internal.store.RowVersion;
import dev.tidemark.engine.internal.store.VersionTable;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Removes rows whose parent is gone. H2 lets a parent's delete and a child's insert both commit, so
 * a source may send a child although it has seen its parent's delete. The delete is then sent once
 * more, as a touch-up, and settled there like any that meets children.
 */
final class Orphans {
  private Orphans() {}

  /** Sends again the deletes of the parents that these newly parked rows lack. */
  static void repeatDeletes(Work work, TargetTable table, List<ParkedEntry> parked)
      throws SQLException {
    for (ForeignKey key : table.schema().foreignKeys()) {
      TargetTable parent = work.tables().get(key.parent());
      if (parent == null || !key.parentColumns().equals(parent.schema().primaryKey())) {
        continue;
      }
      List<RowKey> keys =
          parked.stream()
              .filter(entry ->
                  entry.source().equals(work.source())
                      && entry.row().columns().containsAll(key.columns()))
              .<@Nullable Object[]>map(
                  entry -> key.columns().stream().map(entry.row()::get).toArray())
              .filter(values -> parent.tracked.canHaveKey(values))
              .map(parent.tracked::key)
              .distinct()
              .toList();
      VersionTable.Writer writer = parent.tracked.versions().writer();
      for (RowVersion held : parent.tracked.versions().find(work.connection(), keys)) {
        if (held != null
            && held.deleted()
            && parent.sourceKnowledge.covers(held.version().vector())) {
          Dot now = work.tx().dot();
          writer.put(held.restamped(ReadBack.touchedUp(held.version(), now), now.tick()), true);
          work.ledger(parent).changedTick = now.tick();
          work.tx().noteAuthored();
        }
      }
      writer.flush(work.connection());
    }
  }

  /** Makes a repeated delete of an absent row look for children, as if the row were still there. */
  static void lookFor(RowPlan plan, Incoming incoming) {
    if (incoming.deleted()
        && incoming.version().kind() == Version.Kind.TOUCH_UP
        && plan.version != null
        && plan.before == null
        && plan.after == null
        && plan.twin == null) {
      plan.before = Arrays.copyOf(incoming.values(), plan.table.columns.size());
      plan.alreadyGone = true;
      plan.writes = true;
    }
  }
}
