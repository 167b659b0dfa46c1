package dev.tidemark.benchmarks.workload;

import dev.tidemark.benchmarks.contender.Changes;
import java.util.Arrays;

/** Syncs in which rows cannot simply be written. */
final class Troubles {
  // Tidemark's default limit, past which it stops a pass.
  private static final int MOST_BAD_ROWS = 1000;

  private Troubles() {}

  /** Both sides have updated the same rows. */
  static Sample conflicts(Trial trial) throws Exception {
    trial.startInStep(trial.sizes.rows());
    long[] rows = trial.hub.pick(trial.sizes.changes());
    trial.member.write(trial.member.updates(rows));
    Changes changes = Changes.updating(trial.hub.write(trial.hub.updates(rows)));
    return trial.timed(() -> trial.link().settleConflicts(changes));
  }

  /** Updates, of which the member's check constraint refuses 1%. The floor is told which. */
  static Sample badRows(Trial trial) throws Exception {
    trial.startInStep(trial.sizes.rows());
    Host host = trial.hub;
    long[] rows = host.pick(trial.sizes.changes());
    int count =
        Math.min(Math.max(1, rows.length / 100), MOST_BAD_ROWS / trial.pair.shape().tables());
    long[] bad = Arrays.copyOf(rows, count);
    long[] good = Arrays.copyOfRange(rows, count, rows.length);
    host.write(host.spoils(bad));
    Changes changes = Changes.updating(host.write(host.updates(good)));
    Sample time = trial.timed(() -> trial.link().syncPastBadRows(changes));
    Changes repairs = Changes.updating(host.write(host.updates(bad)));
    trial.link().sync(repairs);
    return time;
  }
}
