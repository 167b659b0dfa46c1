package dev.tidemark.api.protocol;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.schema.TableName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a replica stands, in one scope and towards one peer.
 *
 * @param schema the scope's tables
 * @param mark its identity and tick, or null unless all of those tables are provisioned for the
 *     scope
 * @param tables the state of each table, if they are provisioned
 * @param peerMark the latest point of the peer's history that it has read from
 * @param resumePoint where a broken pass from the peer stopped
 */
public record ReplicaState(
    ScopeSchema schema,
    @Nullable Mark mark,
    Map<TableName, TableState> tables,
    @Nullable Mark peerMark,
    @Nullable String resumePoint) {

  /** Returns whether any of these tables may have changed after a tick. */
  public boolean hasChangesAfter(long tick, List<TableName> names) {
    return names.stream()
        .map(tables::get)
        .anyMatch(
            table -> table == null || table.hasUnsealedChanges() || table.changedTick() > tick);
  }

  /** Returns what it has seen of every table. */
  public Knowledge knowledge() {
    return tables.values().stream()
        .map(TableState::knowledge)
        .distinct()
        .reduce(Knowledge::meet)
        .orElse(Knowledge.EMPTY);
  }
}
