package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.Side;
import dev.tidemark.api.TooManyFailuresException;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.value.Values;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes from a source's rows the columns that have not been synced here before. */
final class Backfill {
  private final Work work;
  private final TargetTable table;
  private final int[] columns;
  private final Evictions evictions;
  private final Relay relay;

  private Backfill(Work work, TargetTable table) throws SQLException {
    TableLedger ledger = work.ledger(table);
    Set<String> unsynced =
        table.tracked.columnsBesides(
            work.side() == Side.LOCAL ? ledger.syncedColumns : ledger.syncedOrGathered());
    this.relay = new Relay(work, table, unsynced);
    this.work = work;
    this.table = table;
    this.columns =
        table.schema().positionsOf(table.columns.stream().filter(unsynced::contains).toList());
    this.evictions = new Evictions(work, table);
  }

  static void apply(Work work, TargetTable table, List<RowPlan> plans) throws SQLException {
    Backfill backfill = new Backfill(work, table);
    HeldRows.load(work, table, plans);
    List<RowPlan> held = plans.stream().filter(plan -> plan.before != null).toList();
    for (RowPlan plan : held) {
      if (plan.problem == null) {
        backfill.decide(plan);
      }
    }
    RowWriter.write(work, held, true);
    for (RowPlan plan : held) {
      // Parked, it would later pass for old news, since its version is the row's own.
      if (plan.problem != null) {
        throw new TooManyFailuresException(
            "The new columns of "
                + plan.describe()
                + " could not be filled. "
                + plan.problem.reason());
      }
    }
    Applier.record(work, held);
  }

  static void finished(Work work, TargetTable table) {
    TableLedger ledger = work.ledger(table);
    (work.side() == Side.LOCAL ? ledger.syncedColumns : ledger.gatheredColumns)
        .addAll(table.columnIds());
  }

  private void decide(RowPlan plan) throws SQLException {
    @Nullable Object[] sent = requireNonNull(plan.after);
    plan.after = requireNonNull(plan.before).clone();
    Version version = requireNonNull(plan.heldVersion(work.tx().ledger()));
    int[] differing =
        IntStream.of(columns)
            .filter(column -> !Values.same(requireNonNull(plan.before)[column], sent[column]))
            .toArray();
    if (work.side() == Side.LOCAL) {
      fetch(plan, sent, differing, version);
    } else {
      gather(plan, sent, differing, version);
    }
  }

  /** A hub fills its blanks from a member. */
  private void gather(RowPlan plan, @Nullable Object[] sent, int[] differing, Version version) {
    @Nullable Object[] next = requireNonNull(plan.after);
    boolean clashes = false;
    for (int column : differing) {
      if (!Values.isBlank(sent[column], table.request.sourceColumns().get(column))) {
        clashes |= !isBlank(next, column);
        next[column] = isBlank(next, column) ? sent[column] : next[column];
      }
    }
    if (clashes && version.kind() == Version.Kind.TOUCH_UP) {
      // As a touch-up, its own fill would give way without a word.
      plan.become(next, new Resolving(work).ownWrite(version.vector(), version));
    } else if (!table.sameContent(plan.before, next)) {
      // Members that have fetched the column before must hear of it, and their edits not conflict.
      plan.become(next, ReadBack.touchedUp(version, work.tx().dot()).withEdits(version.edits()));
    }
  }

  /** A member takes the hub's values, except where it has written its own. */
  private void fetch(RowPlan plan, @Nullable Object[] sent, int[] differing, Version version)
      throws SQLException {
    @Nullable Object[] next = requireNonNull(plan.after);
    boolean keepsOwn = false;
    boolean losesOwn = false;
    for (int column : differing) {
      if (!isBlank(next, column) && (sent[column] == null || evictions.isUnsent(plan))) {
        keepsOwn = true;
      } else {
        losesOwn |= !isBlank(next, column);
        next[column] = sent[column];
      }
    }
    plan.writes = !table.sameContent(plan.before, next);
    Version theirs = requireNonNull(plan.incoming).version();
    boolean isBehind = !version.vector().covers(theirs.vector());
    if (keepsOwn) {
      plan.become(next, new Resolving(work).ownWrite(version.vector(), version));
    } else if (isBehind
        && theirs.vector().covers(version.vector())
        && table.sameContent(next, sent)) {
      // It lacked only changes to these columns, which the source has passed over.
      plan.become(next, theirs);
      plan.asSent = true;
    } else if (!isBehind && plan.writes) {
      relay.passOn(plan, version); // A row that is behind will get a new version from its source.
    }
    if (losesOwn) {
      plan.losers =
          List.of(new Resolving(work).loser(plan, ConflictKind.COLUMN_ADDED, next, plan.before));
    }
  }

  private boolean isBlank(@Nullable Object[] row, int column) {
    return Values.isBlank(row[column], table.schema().columns().get(column));
  }
}
