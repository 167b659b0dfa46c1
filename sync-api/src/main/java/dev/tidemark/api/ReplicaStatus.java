package dev.tidemark.api;

import dev.tidemark.api.schema.Names;
import java.util.List;
import java.util.Optional;

/**
 * Where a replica stands.
 *
 * @param id its identity, or empty before it is provisioned
 * @param tables its tracked tables
 * @param members the replicas that have read it
 */
public record ReplicaStatus(
    Optional<ReplicaId> id, List<TableStatus> tables, List<Member> members) {
  /** Copies the lists. */
  public ReplicaStatus {
    tables = List.copyOf(tables);
    members = List.copyOf(members);
  }

  /** Returns the status of one table, named in any letter case. */
  public TableStatus table(String name) {
    return Names.only(name, tables, TableStatus::table);
  }
}
