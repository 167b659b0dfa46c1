package dev.tidemark.testkit.simulator;

import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.SyncDirection;

/**
 * One line of a history. Components are numbers, flags and enums, and zero, false or the first
 * constant is the plainest choice: printing, parsing and shrinking need to know nothing more.
 *
 * <p>A step that cannot be taken, such as a write to a missing table, is skipped. So whatever
 * shrinking leaves of a history can still be run.
 */
sealed interface Line {

  /** The first line. */
  record Setup(Topology topology, Schema schema) implements Line {}

  /** Adds a replica. The first is number 0, and is never missing its tables. */
  record Replica(Start start, int database) implements Line {}

  /** What the replicas do. */
  sealed interface Step extends Line {}

  /**
   * A host writes a row.
   *
   * @param other a second key, or the row's {@code ref}
   * @param open whether the transaction stays open, for the host's later writes to join
   * @param during if not 0, the write waits for that moment of the next sync
   */
  record Write(int at, Action action, Table table, int key, int other, boolean open, int during)
      implements Step {}

  /** A host ends its transaction. */
  record End(int at, boolean rollBack) implements Step {}

  /**
   * Two replicas sync.
   *
   * @param pass the pass that the fault strikes, from 0
   * @param after how many batches get through before a cut
   * @param commitAt if not 0, a source's open transaction commits at that JDBC call of its seal
   */
  record Sync(
      int local,
      int remote,
      int scope,
      SyncDirection direction,
      Policy policy,
      ApplyMode mode,
      boolean tinyBatches,
      Fault fault,
      int pass,
      int after,
      int commitAt)
      implements Step {}

  /** A replica forgets all the deletes that it may. */
  record CleanUp(int at) implements Step {}

  /** A replica's database is backed up, once its host has committed. */
  record BackUp(int at) implements Step {}

  /**
   * A replica goes back to its last backup, or becomes a copy of another as that is now.
   *
   * @param from the other's number plus one, or 0 for its own backup
   * @param announced whether the host says so even where a sync would notice by itself
   */
  record Restore(int at, int from, boolean announced) implements Step {}

  /** A host opens a new provider. */
  record Restart(int at) implements Step {}

  /** What a replica has when the history begins. */
  enum Start {
    EMPTY,
    MISSING_TABLES,
    PROVISIONED,
    /** The same few rows as every other replica that starts so. */
    FILLED
  }

  /** What a write does. */
  enum Action {
    /** Inserts or updates the row, with a value that no other write has. */
    PUT,
    /** Deletes the row, and its children. */
    DELETE,
    /** Inserts or updates the row, with the value that other replicas may choose too. */
    PUT_COMMON,
    /** Changes the row's key. */
    REKEY,
    /** Exchanges the {@code ref} of two rows. */
    SWAP
  }

  /** How a pass breaks. */
  enum Fault {
    NONE,
    CUT,
    /** The receiver commits, and nobody hears of it. */
    LOST_ANSWER
  }
}
