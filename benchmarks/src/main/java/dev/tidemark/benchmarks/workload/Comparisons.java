package dev.tidemark.benchmarks.workload;

import dev.tidemark.benchmarks.contender.Changes;
import dev.tidemark.benchmarks.contender.Step;
import dev.tidemark.benchmarks.database.Fingerprint;
import java.sql.SQLException;

/** Two sides that hold the same rows, but for one in 10,000. The floor reads both. */
final class Comparisons {
  private static final int ROWS_PER_DIFFERENCE = 10_000;

  private Comparisons() {}

  /** Their first sync. */
  static Sample firstSync(Trial trial) throws Exception {
    return trial.timed(readyFirstSync(trial));
  }

  static Sample firstSyncTraffic(Trial trial) throws Exception {
    return traffic(trial, readyFirstSync(trial));
  }

  /** A comparison of two sides that have synced, and take each other for equal. */
  static Sample verify(Trial trial) throws Exception {
    Sample time = trial.timed(readyVerify(trial));
    mend(trial);
    return time;
  }

  static Sample verifyTraffic(Trial trial) throws Exception {
    Sample share = traffic(trial, readyVerify(trial));
    mend(trial);
    return share;
  }

  private static Step readyFirstSync(Trial trial) throws Exception {
    trial.hub.fill(trial.sizes.rows());
    trial.member.fill(trial.sizes.rows());
    Changes differing = Changes.updating(trial.member.write(trial.member.updates(odd(trial))));
    trial.link().track();
    return () -> trial.link().reconcile(differing);
  }

  private static Step readyVerify(Trial trial) throws Exception {
    trial.startInStep(trial.sizes.rows());
    Changes differing =
        Changes.updating(trial.member.writePastTriggers(trial.member.updates(odd(trial))));
    return () -> trial.link().verify(differing);
  }

  private static void mend(Trial trial) throws SQLException {
    trial.member.write(trial.member.updates(odd(trial), 0));
  }

  private static long[] odd(Trial trial) {
    return trial.hub.pick(Math.max(1, trial.sizes.rows() / ROWS_PER_DIFFERENCE));
  }

  /** Returns the bytes that a step moves, as a share of those in the hub's tables. */
  private static Sample traffic(Trial trial, Step step) throws Exception {
    long before = trial.link().traffic().bytes();
    step.run();
    long moved = trial.link().traffic().bytes() - before;
    return Sample.of(
        100.0 * moved / Fingerprint.of(trial.pair, trial.pair.hubUrl(), false).bytes());
  }
}
