package dev.tidemark.benchmarks.workload;

import dev.tidemark.benchmarks.contender.Changes;
import dev.tidemark.benchmarks.contender.NotOffered;
import dev.tidemark.benchmarks.contender.Step;
import dev.tidemark.benchmarks.database.Product;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.LongStream;

/** What tracking costs the host. Beside the floor, its writes are untracked. */
final class HostCosts {
  private HostCosts() {}

  static Sample inserts(Trial trial) throws Exception {
    trial.startInStep(0);
    Host.Writes inserts = trial.hub.inserts(trial.hub.next(trial.sizes.changes()));
    Sample time = trial.timed(() -> trial.hub.write(inserts));
    trial.link().sync(new Changes(List.of(), inserts.keys(), List.of()));
    return time;
  }

  static Sample updates(Trial trial) throws Exception {
    trial.startInStep(trial.sizes.changes());
    Host.Writes updates =
        trial.hub.updates(LongStream.rangeClosed(1, trial.sizes.changes()).toArray());
    Sample time = trial.timed(() -> trial.hub.write(updates));
    trial.link().sync(Changes.updating(updates.keys()));
    return time;
  }

  /** How much the hub's tracking grows for each row that is inserted and synced. */
  static Sample bytesPerInsertedRow(Trial trial) throws Exception {
    trial.startInStep(0);
    Host.Writes inserts = trial.hub.inserts(trial.hub.next(trial.sizes.changes()));
    return growthPerRow(
        trial,
        () -> trial.link().sync(new Changes(List.of(), trial.hub.write(inserts), List.of())));
  }

  /** How much it grows for each row that was there before tracking began, and is synced. */
  static Sample bytesPerUntouchedRow(Trial trial) throws Exception {
    trial.hub.fill(trial.sizes.changes());
    trial.link().track();
    return growthPerRow(trial, trial.link()::load);
  }

  private static Sample growthPerRow(Trial trial, Step step) throws Exception {
    long before = trackingBytes(trial);
    step.run();
    return Sample.of((trackingBytes(trial) - before) / (double) trial.hub.rows());
  }

  private static long trackingBytes(Trial trial) throws SQLException {
    Product product = trial.pair.product();
    return product.bytesOfOtherTables(trial.hub.connection()).orElseThrow(NotOffered::new);
  }
}
