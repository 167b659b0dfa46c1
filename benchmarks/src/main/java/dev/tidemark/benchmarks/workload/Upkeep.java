package dev.tidemark.benchmarks.workload;

import dev.tidemark.benchmarks.contender.Changes;

/** The work around syncs. */
final class Upkeep {
  private Upkeep() {}

  /** Removes the tombstones of deletes that the member has had. */
  static Sample cleanup(Trial trial) throws Exception {
    trial.startInStep(trial.sizes.rows());
    Changes deletes = Syncs.writeDeletes(trial);
    trial.link().sync(deletes);
    return trial.timed(trial.link().cleanup(deletes));
  }

  /** Starts tracking on both sides, with so many rows at the hub. */
  static Sample provision(Trial trial, int rows) throws Exception {
    trial.hub.fill(rows);
    Sample time = trial.timed(trial.link()::track);
    trial.link().load();
    return time;
  }
}
