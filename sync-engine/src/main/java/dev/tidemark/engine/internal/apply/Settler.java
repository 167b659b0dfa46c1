package dev.tidemark.engine.internal.apply;

import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.ParkedEntry;
import dev.tidemark.engine.internal.store.Parking;
import dev.tidemark.engine.value.Values;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Tries parked rows again, many at a time so that those which need each other go in together. */
final class Settler {
  private static final long WINDOW_BYTES = 24 << 20;
  private static final int PLAN_BYTES = 400;

  private final Work work;
  private final List<TargetTable> tables;
  private final Predicate<ParkedEntry> due;
  private boolean progressed;
  private boolean needsLastResort;

  private Settler(Work work, List<TargetTable> tables, Predicate<ParkedEntry> due) {
    this.work = work;
    this.tables = tables;
    this.due = due;
  }

  /** Tries the rows that waited for others of these tables, before their children arrive. */
  static void afterGroup(Work work, List<TargetTable> group) throws SQLException {
    if (group.stream()
        .anyMatch(table -> work.ledger(table).parked(ParkedEntry.State.WAITING) > 0)) {
      new Settler(
              work, group, entry -> entry.state() == ParkedEntry.State.WAITING && !entry.deleted())
          .untilStuck(Applier.Stage.RETRY);
    }
  }

  /** Tries all rows, those of earlier syncs too. */
  static void afterPass(Work work, List<TargetTable> tables) throws SQLException {
    Settler settler =
        new Settler(work, tables, entry -> entry.state() != ParkedEntry.State.DISCARDED);
    settler.untilStuck(Applier.Stage.RETRY);
    if (settler.needsLastResort) {
      settler.untilStuck(Applier.Stage.LAST_RESORT);
    }
  }

  private void untilStuck(Applier.Stage stage) throws SQLException {
    do {
      progressed = false;
      round(stage);
    } while (progressed);
  }

  private void round(Applier.Stage stage) throws SQLException {
    List<RowPlan> window = new ArrayList<>();
    long bytes = 0;
    for (TargetTable table : tables) {
      Parking.Cursor entries = work.parking().entries(table.tracked);
      RowKey previous = null;
      while (work.ledger(table).parkedRows() > 0 && entries.hasNext()) {
        for (ParkedEntry entry : entries.next(work.connection())) {
          if (due.test(entry) && mayRetry(entry)) {
            // Two sources' entries for one key are neighbours, and must be decided one by one.
            if (bytes > WINDOW_BYTES || entry.key().equals(previous)) {
              apply(window, stage);
              bytes = 0;
            }
            previous = entry.key();
            table.filling = false;
            Incoming incoming = Incoming.of(entry, table);
            window.add(Fitting.plan(table, incoming));
            bytes += PLAN_BYTES + Values.sizeOf(incoming.values());
          }
        }
      }
    }
    apply(window, stage);
  }

  private boolean mayRetry(ParkedEntry entry) {
    boolean ownSource = entry.source().equals(work.source());
    return switch (entry.retry()) {
      case ANY -> ownSource || work.request().slice() == 0;
      case OWN_SOURCE -> ownSource;
      case NONE -> false;
    };
  }

  private void apply(List<RowPlan> window, Applier.Stage stage) throws SQLException {
    work.deadline().check();
    Applier.apply(work, window, stage);
    for (RowPlan plan : window) {
      progressed |= plan.problem == null;
      needsLastResort |=
          plan.problem != null
              && (plan.problem.kind() == Problem.Kind.HAS_CHILDREN
                  || plan.problem.kind() == Problem.Kind.UNDECIDED);
    }
    window.clear();
  }
}
