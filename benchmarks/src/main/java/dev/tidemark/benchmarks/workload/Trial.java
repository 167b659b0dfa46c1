package dev.tidemark.benchmarks.workload;

import dev.tidemark.benchmarks.contender.Changes;
import dev.tidemark.benchmarks.contender.Contender;
import dev.tidemark.benchmarks.contender.Link;
import dev.tidemark.benchmarks.contender.Role;
import dev.tidemark.benchmarks.contender.Step;
import dev.tidemark.benchmarks.database.Fingerprint;
import dev.tidemark.benchmarks.database.Pair;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** One run of one contender, on two fresh databases. */
public final class Trial implements AutoCloseable {
  private static final int MEMBERS_REVISION = 1 << 20;

  final Pair pair;
  final Sizes sizes;
  final Path folder;
  final Host hub;
  final Host member;
  private final Contender contender;
  private @Nullable Link link;

  private Trial(Pair pair, Sizes sizes, Contender contender, Path folder) {
    this.pair = pair;
    this.sizes = sizes;
    this.folder = folder;
    this.contender = contender;
    this.hub = new Host(pair, pair.hubUrl(), 0);
    this.member = new Host(pair, pair.memberUrl(), MEMBERS_REVISION);
  }

  /**
   * Returns a workload's figure, once both sides have proved equal.
   *
   * @throws NotOffered if the contender or the database has none
   */
  public static Sample run(
      Workload workload, Sizes sizes, Pair pair, Contender contender, Path folder)
      throws Exception {
    try (Trial trial = new Trial(pair, sizes, contender, folder)) {
      trial.hub.createTables(false);
      trial.member.createTables(workload == Workload.BAD_ROWS);
      Sample sample = workload.measure(trial);
      trial.checkEqual();
      return sample;
    }
  }

  /** Returns the contender's link, which the first call opens. */
  Link link() throws Exception {
    makeWay();
    if (link == null) {
      link = contender.connect(pair);
    }
    return link;
  }

  private void makeWay() throws SQLException {
    if (contender.role() == Role.COMMAND_LINE) {
      hub.close();
      member.close();
    }
  }

  /** Leaves both sides tracked, equal and idle, with so many rows. */
  void startInStep(int rows) throws Exception {
    hub.fill(rows);
    link().track();
    link().load();
    link().sync(Changes.NONE);
    settle();
  }

  /** Keeps the after-effects of the set-up out of the step that is timed next. */
  void settle() throws SQLException {
    pair.product().settle(hub.connection());
    pair.product().settle(member.connection());
    makeWay();
    System.gc();
  }

  Sample timed(Step step) throws Exception {
    settle();
    return Sample.timing(step);
  }

  Sample timedSync(Changes changes) throws Exception {
    return timed(() -> link().sync(changes));
  }

  /** Lets go of both databases, and hands them to a new JVM. */
  Sample inNewJvm(NewJvm.Task task) throws Exception {
    close();
    return Sample.of(NewJvm.seconds(task, pair, contender));
  }

  private void checkEqual() throws Exception {
    FutureTask<Fingerprint> reading =
        new FutureTask<>(() -> Fingerprint.of(pair, pair.memberUrl(), false));
    new Thread(reading, "fingerprint").start();
    Fingerprint atHub = Fingerprint.of(pair, pair.hubUrl(), pair.filtered());
    Fingerprint atMember = reading.get();
    if (!atHub.equals(atMember) || (!pair.filtered() && atHub.rows() != hub.rows())) {
      throw new IllegalStateException(
          "The sides differ. The host left %d rows, the hub has %s and the member %s."
              .formatted(hub.rows(), atHub, atMember));
    }
  }

  @Override
  public void close() throws SQLException, IOException {
    try (hub;
        member) {
      if (link != null) {
        link.close();
        link = null;
      }
    }
  }
}
