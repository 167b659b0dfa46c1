package dev.tidemark.benchmarks.workload;

import dev.tidemark.benchmarks.contender.Changes;
import dev.tidemark.benchmarks.shape.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** Syncs between two sides that were in step. */
final class Syncs {
  private static final int UPDATES_OF_HOT_ROW = 100;
  private static final int IDLE_SYNCS_PER_SMALL_SYNC = 5;

  private Syncs() {}

  static Sample mixed(Trial trial) throws Exception {
    trial.startInStep(trial.sizes.rows());
    return trial.timedSync(writeMix(trial, trial.sizes.changes()));
  }

  /**
   * Makes 60% updates, 30% inserts and 10% deletes, from all over the table, and returns those that
   * the member is to get.
   */
  static Changes writeMix(Trial trial, int count) throws SQLException {
    Host host = trial.hub;
    long[] picked = host.pick(count / 10 * 7);
    long[] updated = Arrays.copyOf(picked, count / 10 * 6);
    long[] deleted = Arrays.copyOfRange(picked, updated.length, picked.length);
    long[] inserted = host.next(count - picked.length);
    host.write(host.updates(updated));
    host.write(host.inserts(inserted));
    host.write(host.deletes(deleted));
    return new Changes(wanted(trial, updated), wanted(trial, inserted), wanted(trial, deleted));
  }

  private static List<Object[]> wanted(Trial trial, long[] numbers) {
    Table table = trial.pair.tables().getFirst();
    return trial.hub.keys(
        trial.pair.filtered()
            ? LongStream.of(numbers).filter(table::meetsFilter).toArray()
            : numbers);
  }

  static Sample deletes(Trial trial) throws Exception {
    trial.startInStep(trial.sizes.rows());
    return trial.timedSync(writeDeletes(trial));
  }

  static Changes writeDeletes(Trial trial) throws SQLException {
    Host host = trial.hub;
    List<Object[]> keys = host.write(host.deletes(host.pick(trial.sizes.changes())));
    return new Changes(List.of(), List.of(), keys);
  }

  /** A few rows, each updated 100 times. */
  static Sample hotRows(Trial trial) throws Exception {
    trial.startInStep(trial.sizes.fewRows());
    Host host = trial.hub;
    long[] hot = host.pick(Math.max(1, trial.sizes.changes() / UPDATES_OF_HOT_ROW));
    for (int round = 0; round < UPDATES_OF_HOT_ROW; round++) {
      host.write(host.updates(hot));
    }
    return trial.timedSync(Changes.updating(host.keys(hot)));
  }

  /** The median of many syncs that each carry one update. */
  static Sample oneRow(Trial trial) throws Exception {
    trial.startInStep(trial.sizes.fewRows());
    Host host = trial.hub;
    List<Sample> samples = new ArrayList<>();
    for (long row : host.pick(trial.sizes.smallSyncs())) {
      Changes changes = Changes.updating(host.write(host.updates(new long[] {row})));
      samples.add(Sample.timing(() -> trial.link().sync(changes)));
    }
    return Sample.median(samples);
  }

  /** The median of many syncs that find nothing to do. */
  static Sample noChange(Trial trial) throws Exception {
    trial.startInStep(trial.sizes.fewRows());
    return idleSyncs(trial);
  }

  /** The same, in a table of the full size that has a history of changes. */
  static Sample noChangeAfterMany(Trial trial) throws Exception {
    mixed(trial);
    return idleSyncs(trial);
  }

  private static Sample idleSyncs(Trial trial) throws Exception {
    List<Sample> samples = new ArrayList<>();
    while (samples.size() < IDLE_SYNCS_PER_SMALL_SYNC * trial.sizes.smallSyncs()) {
      samples.add(Sample.timing(() -> trial.link().sync(Changes.NONE)));
    }
    return Sample.median(samples);
  }

  /** The most round trips over the network among some syncs of one update each way. */
  static Sample smallSyncTrips(Trial trial) throws Exception {
    trial.startInStep(trial.sizes.fewRows());
    long[] rows = trial.hub.pick(10);
    long most = 0;
    for (int i = 0; i < rows.length; i += 2) {
      trial.member.write(trial.member.updates(new long[] {rows[i]}));
      Changes changes =
          Changes.updating(trial.hub.write(trial.hub.updates(new long[] {rows[i + 1]})));
      long before = trial.link().traffic().roundTrips();
      trial.link().sync(changes);
      most = Math.max(most, trial.link().traffic().roundTrips() - before);
    }
    return Sample.of((double) most);
  }

  /** From the launch of a JVM to the end of its first sync, which finds nothing to do. */
  static Sample coldStart(Trial trial) throws Exception {
    trial.startInStep(Math.min(trial.sizes.rows(), 1000));
    return trial.inNewJvm(NewJvm.Task.IDLE_SYNC);
  }
}
