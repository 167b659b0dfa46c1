package dev.tidemark.api;

import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Replica;
import java.time.Duration;
import java.util.List;

/**
 * One database that takes part in syncs. Providers are thread-safe and meant to be long-lived.
 *
 * <p>A provider may stand for a database in this process, one across a network, or a store that is
 * not a database at all: an orchestrator speaks to it only through {@link #replica()}.
 */
public interface SyncProvider extends AutoCloseable {

  /**
   * Starts tracking the scope's tables, which must exist. The first sync does this by itself. It
   * reads no rows, and repeating it changes nothing.
   *
   * @throws ScopeException with every problem of the scope, before anything has changed
   */
  default void provision(Scope scope) {
    throw notOffered("provision");
  }

  /** Returns the DDL that {@link #provision} would run now, for an administrator to run instead. */
  default String provisioningScript(Scope scope) {
    throw notOffered("provisioningScript");
  }

  /**
   * Stops tracking the tables that no other scope uses. The host's tables and rows stay.
   *
   * @throws UnsyncedDataException while those tables have unsent changes, parked rows or logged
   *     conflicts
   */
  default void deprovision(Scope scope) {
    throw notOffered("deprovision");
  }

  /** Like {@link #deprovision}, but gives up unsent changes, parked rows and logged conflicts. */
  default void forceDeprovision(Scope scope) {
    throw notOffered("forceDeprovision");
  }

  /** Returns what this replica has seen of every table in the scope. */
  Knowledge knowledge(Scope scope);

  /**
   * Forgets rows that were deleted longer ago than the retention. A replica that has been away for
   * longer catches up by itself on its next sync.
   */
  default CleanupResult cleanUp(Duration retention) {
    return cleanUp(Retention.of(retention));
  }

  /** Like {@link #cleanUp(Duration)}, with {@link Retention#DEFAULT} or another. */
  default CleanupResult cleanUp(Retention retention) {
    throw notOffered("cleanUp");
  }

  /** Returns where each tracked table and each member stands. It waits for no sync. */
  default ReplicaStatus status() {
    throw notOffered("status");
  }

  /** Returns the replicas that have read this one. */
  default List<Member> members() {
    return status().members();
  }

  /**
   * Stops keeping deletes for a member. Should it return, it recovers like any outdated replica,
   * and is a member again.
   */
  default void retire(ReplicaId member) {
    throw notOffered("retire");
  }

  /** Returns what tracking each of the scope's tables will take. It changes nothing. */
  default List<TrackingEstimate> estimateTracking(Scope scope) {
    throw notOffered("estimateTracking");
  }

  /** Like {@link #migrate(List, Migration)}, for every tracked table. */
  default void migrate(Migration migration) {
    migrate(status().tables().stream().map(TableStatus::table).toList(), migration);
  }

  /**
   * Runs a migration that tracking objects would block, such as one that drops a table, a key or a
   * column. It lifts the tracking of the named tables, and afterwards restores it and finds the
   * rows that were written meanwhile. Those tables are read twice for that, and do not sync until
   * it has succeeded. After a failure, call it again or call {@link #restoreTracking}.
   */
  default void migrate(List<String> tables, Migration migration) {
    throw notOffered("migrate");
  }

  /**
   * Puts back tracking objects that were dropped or disabled, or lifted by a migration that failed.
   * After the former, writes may have been missed, which the orchestrator's {@code verify} finds. A
   * table whose primary key has changed starts afresh. It does nothing if all is well.
   */
  default void restoreTracking() {}

  /**
   * Says that the database has been restored from a backup, or is a copy. A sync notices that by
   * itself when it meets a peer that has read further; in a ring or mesh it may meet none.
   */
  default void afterRestore() {
    if (replica().identity().isPresent()) {
      replica().renewIdentity(Deadline.NONE);
    }
  }

  /** Returns the losers of the conflicts that were settled at this replica. */
  ConflictLog conflictLog();

  /** Returns the incoming rows that this replica could not apply. */
  default ParkedRows parkedRows() {
    throw notOffered("parkedRows");
  }

  /** Returns this provider's end of the sync protocol. Hosts have no need to call it. */
  Replica replica();

  /** Releases what the provider opened. A data source that the host passed in stays open. */
  @Override
  void close();

  private InvalidSettingException notOffered(String call) {
    return new InvalidSettingException(
        getClass().getSimpleName()
            + " does not offer "
            + call
            + ". Call it on a provider of the database itself.");
  }
}
