package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.LoggedConflict;
import dev.tidemark.api.Side;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.engine.internal.store.ParkedEntry;
import dev.tidemark.engine.internal.store.Parking;
import dev.tidemark.engine.internal.store.Peer;
import dev.tidemark.engine.internal.store.Peers;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.value.Values;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes from a source's rows the columns that have not been synced here before. */
final class Backfill {
  private final Work work;
  private final TargetTable table;
  private final int[] columns;

  private final Relay relay;

  private Backfill(Work work, TargetTable table) throws SQLException {
    TableLedger ledger = work.ledger(table);
    Peers peers = work.tx().database().ledgers().peers();
    Set<String> unsynced =
        work.side() == Side.LOCAL
            ? table.tracked.columnsBesides(ledger.syncedColumns)
            : ledger.ungathered(
                table.tracked,
                peers.read(work.connection(), Peers.Role.SOURCE, work.source()),
                peers.read(work.connection(), Peers.Role.READER, work.source()));
    this.relay = new Relay(work, table, unsynced);
    this.work = work;
    this.table = table;
    this.columns =
        table
            .schema()
            .positionsOf(
                table.columns.stream()
                    .skip(table.rows.key().size())
                    .filter(unsynced::contains)
                    .toList());
  }

  static void apply(Work work, TargetTable table, List<RowPlan> plans) throws SQLException {
    Backfill backfill = new Backfill(work, table);
    HeldRows.load(work, table, plans);
    backfill.completeParkedRows(plans);
    List<RowPlan> held = plans.stream().filter(plan -> plan.before != null).toList();
    held.forEach(backfill::decide);
    RowWriter.write(work, held, true);
    List<RowPlan> refused = held.stream().filter(plan -> plan.problem != null).toList();
    Applier.record(work, held);
    backfill.keep(refused);
  }

  static void finished(Work work, TargetTable table, Peer source) {
    TableLedger ledger = work.ledger(table);
    if (work.side() == Side.LOCAL) {
      ledger.syncedColumns.addAll(table.columnIds());
      ledger.columnSource = work.source();
    } else {
      ledger.gatheredColumns.addAll(table.columnIds());
      source.noteUpload(ledger, table.columnIds(), true);
    }
  }

  /**
   * A row that was parked without these columns would go in with blanks, under the source's
   * version.
   */
  private void completeParkedRows(List<RowPlan> plans) throws SQLException {
    @Nullable ParkedEntry[] parked =
        work.parking().find(work.tx(), table.tracked, RowPlan.keys(plans), work.source());
    Parking.Writer writer = work.parking().writer(work.tx(), table.tracked);
    for (int i = 0; i < parked.length; i++) {
      ParkedEntry old = parked[i];
      Incoming whole = requireNonNull(plans.get(i).incoming);
      if (old != null && !old.deleted() && whole.fault() == null) {
        writer.replace(
            old, old.holding(whole.version(), table.row(whole.values()), whole.sourceTypes()));
      }
    }
    writer.flush();
  }

  private void decide(RowPlan plan) {
    Incoming incoming = requireNonNull(plan.incoming);
    @Nullable Object[] held = requireNonNull(plan.before);
    // Only these columns must fit. What is wrong with another is that column's own change's
    // problem.
    @Nullable Object[] sent = held.clone();
    IntStream.of(columns).forEach(column -> sent[column] = incoming.values()[column]);
    plan.problem = incoming.fault() == null ? Fitting.fit(table, sent) : plan.problem;
    if (plan.problem != null) {
      return;
    }
    Version version = requireNonNull(plan.heldVersion(work.tx().ledger()));
    if (work.side() == Side.LOCAL) {
      plan.after = sent;
      Fitting.keepFinerValues(plan, incoming);
      fetch(plan, sent, version);
    } else {
      gather(plan, sent, version);
    }
  }

  /** A hub fills its blanks from a member. Its own values stand. */
  private void gather(RowPlan plan, @Nullable Object[] sent, Version version) {
    @Nullable Object[] held = requireNonNull(plan.before);
    @Nullable Object[] next = held.clone();
    boolean mustTell = false;
    for (int column : differing(held, sent)) {
      if (isBlank(held, column)) {
        next[column] = isSentBlank(sent, column) ? held[column] : sent[column];
      } else if (!table.sourceTypes.get(column).equals(ColumnType.UNSETTLED)) {
        // The member has synced the column elsewhere, and will not fetch it.
        mustTell = true;
        plan.losers = isSentBlank(sent, column) ? plan.losers : lost(plan, held, sent);
      }
    }
    plan.after = next;
    if (mustTell || !table.sameContent(held, next)) {
      // Members that have fetched the column before must hear of it, and their edits not conflict.
      plan.become(next, ReadBack.touchedUp(version, work.tx().dot()).withEdits(version.edits()));
    }
  }

  /** A member takes the hub's values, and keeps its own where the hub has none. */
  private void fetch(RowPlan plan, @Nullable Object[] next, Version version) {
    @Nullable Object[] held = requireNonNull(plan.before);
    boolean keepsOwn = false;
    boolean losesOwn = false;
    for (int column : differing(held, next)) {
      if (!isBlank(held, column) && isSentBlank(next, column)) {
        keepsOwn = true;
        next[column] = held[column];
      } else {
        losesOwn |= !isBlank(held, column);
      }
    }
    plan.writes = !table.sameContent(held, next);
    plan.losers = losesOwn ? lost(plan, next, held) : List.of();
    Incoming incoming = requireNonNull(plan.incoming);
    Version theirs = incoming.version();
    boolean isBehind = !version.vector().covers(theirs.vector());
    boolean hasSeenOurs = theirs.vector().covers(version.vector());
    if (isBehind && hasSeenOurs && isOtherwiseAsSent(held, incoming)) {
      // It lacked only changes to these columns, which the source has passed over.
      plan.become(next, keepsOwn ? new Resolving(work).ownWrite(theirs.vector(), theirs) : theirs);
      plan.asSent = !keepsOwn;
    } else if (keepsOwn) {
      plan.become(next, new Resolving(work).ownWrite(version.vector(), version));
    } else if (!isBehind && plan.writes) {
      relay.passOn(plan, version); // A row that is behind will get a new version from its source.
    }
  }

  private boolean isOtherwiseAsSent(@Nullable Object[] held, Incoming incoming) {
    @Nullable Object[] sent = incoming.values().clone();
    IntStream.of(columns).forEach(column -> sent[column] = held[column]);
    return Fitting.fit(table, sent) == null && table.sameContent(held, sent);
  }

  /**
   * Logs the values that could not be written, since an edit here would now send blanks in their
   * place. A member also parks them, under a version that is news, until they can be.
   */
  private void keep(List<RowPlan> refused) throws SQLException {
    List<LoggedConflict> losers = new ArrayList<>();
    for (RowPlan plan : refused) {
      Incoming incoming = requireNonNull(plan.incoming);
      losers.addAll(lost(plan, requireNonNull(plan.before), incoming.values()));
      incoming.restate(ReadBack.touchedUp(incoming.version(), work.tx().dot()));
    }
    work.tx().database().ledgers().conflicts().add(work.tx(), table.tracked, losers);
    table.conflicts += losers.size();
    if (work.side() == Side.LOCAL && !refused.isEmpty()) {
      Recorder.park(work, table, refused);
    }
  }

  private List<LoggedConflict> lost(
      RowPlan plan, @Nullable Object[] winner, @Nullable Object[] loser) {
    return List.of(new Resolving(work).loser(plan, ConflictKind.COLUMN_ADDED, winner, loser));
  }

  private int[] differing(@Nullable Object[] held, @Nullable Object[] sent) {
    return IntStream.of(columns)
        .filter(column -> !Values.same(held[column], sent[column]))
        .toArray();
  }

  private boolean isBlank(@Nullable Object[] row, int column) {
    return Values.isBlank(row[column], table.schema().columns().get(column));
  }

  private boolean isSentBlank(@Nullable Object[] row, int column) {
    return Values.isBlank(row[column], table.request.sourceColumns().get(column));
  }
}
