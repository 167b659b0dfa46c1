package dev.tidemark.testkit.simulator;

/** What a run counts, to show that its histories reached the hard cases. */
public enum Event {
  HISTORY,
  WRITE,
  WRITE_DURING_SYNC,
  TRANSACTION_OPEN_ACROSS_PASS,
  COMMIT_DURING_SEAL,
  PASS,
  BROKEN_PASS,
  CONFLICT,
  PARENT_DELETED,
  MERGE,
  /** A write conflicted with one that it had seen, after resolvers had ranked them otherwise. */
  CONFLICT_OF_DISAGREEING_RESOLVERS,
  PASS_WITH_PARKED_ROWS,
  PURGE,
  RECOVERY,
  /** A replica went back to a backup. */
  RESTORE,
  /** A replica became a copy of another. */
  CLONE,
  /** Of those two, one that the host did not announce. */
  UNANNOUNCED
}
