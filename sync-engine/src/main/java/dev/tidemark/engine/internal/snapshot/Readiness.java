package dev.tidemark.engine.internal.snapshot;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeTable;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.protocol.TableState;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import java.util.HashSet;
import java.util.Set;

/** Tells whether a replica is whole. A table counts as synced in a pass's last transaction. */
public final class Readiness {
  private Readiness() {}

  public static boolean of(Replica replica, Scope scope) {
    ReplicaState state = replica.state(scope.forLocalSide(), null);
    Set<TableName> needed = new HashSet<>(state.tables().keySet());
    for (ScopeTable table : scope.tables()) {
      TableName name = state.schema().listed().get(table.mapping().localName());
      if (table.direction() == SyncDirection.UPLOAD) {
        needed.remove(name);
      } else if (name == null) {
        return false;
      }
    }
    return !needed.isEmpty()
        && state.schema().tables().stream()
            .filter(table -> needed.contains(table.name()))
            .allMatch(table -> isWhole(table, requireNonNull(state.tables().get(table.name()))));
  }

  private static boolean isWhole(TableSchema table, TableState state) {
    return state.load() == TableState.Load.SYNCED
        && state.parkedRows() == 0
        && table.columns().stream()
            .noneMatch(each -> each.insertable() && state.unsyncedColumns().contains(each.name()));
  }
}
