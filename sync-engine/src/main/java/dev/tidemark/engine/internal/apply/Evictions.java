package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.Side;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.engine.internal.store.Peers;
import dev.tidemark.engine.internal.store.TableLedger;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;

/** Lets go of rows that have left this replica's filter, and takes back those that return. */
final class Evictions {
  private final Work work;
  private final TargetTable table;
  private long lastSent = -1;

  Evictions(Work work, TargetTable table) {
    this.work = work;
    this.table = table;
  }

  static boolean isEviction(Version version) {
    return version.kind() == Version.Kind.EVICTED;
  }

  static Version evicted(Version held) {
    return new Version(
        held.vector(), held.origin(), held.time(), held.birth(), Version.Kind.EVICTED);
  }

  /**
   * Returns whether the row was evicted here and now comes from above, whatever its version, or
   * from below with news. A conflict over that is for the replica that has the other row to settle.
   */
  boolean returns(RowPlan plan) {
    if (plan.stored == null || !isEviction(plan.stored.version())) {
      return false;
    }
    Incoming incoming = requireNonNull(plan.incoming);
    return work.side() == Side.LOCAL
        || (!incoming.deleted()
            && !plan.stored.version().vector().covers(incoming.version().vector()));
  }

  void evict(RowPlan plan) throws SQLException {
    TableLedger ledger = work.ledger(table);
    boolean wantedByWiderScope =
        table.request.share() == Share.FEWER_ROWS && ledger.scopes.contains(ledger.wholeScope);
    plan.leaveAlone();
    // Evictions spread downward only.
    if (plan.before == null || work.side() != Side.LOCAL || wantedByWiderScope) {
      return;
    }
    if (isUnsent(plan)) {
      plan.losers =
          List.of(new Resolving(work).loser(plan, ConflictKind.OUTSIDE_FILTER, null, plan.before));
    }
    Version held = requireNonNull(plan.heldVersion(work.tx().ledger()));
    plan.become(null, evicted(held));
    plan.asSent = true;
    ledger.partial = true;
    table.evicted = true;
  }

  /** Marks as evicted, once more, those of a member's rows that this replica has no trace of. */
  void repeat(List<RowPlan> plans) throws SQLException {
    HeldRows.load(work, table, plans);
    BitSet parked = work.parking().contains(work.tx(), table.tracked, RowPlan.keys(plans));
    boolean hasDropped = work.ledger(table).droppedTick > 0;
    for (int i = 0; i < plans.size(); i++) {
      RowPlan plan = plans.get(i);
      plan.leaveAlone();
      if (hasDropped && plan.before == null && plan.stored == null && !parked.get(i)) {
        plan.become(null, Version.evicted(work.tx().dot()));
      }
    }
    Applier.record(work, plans);
  }

  /** Returns whether the row has a version that the source has not read. */
  boolean isUnsent(RowPlan plan) throws SQLException {
    if (lastSent < 0) {
      lastSent =
          work.tx()
              .database()
              .ledgers()
              .peers()
              .read(work.connection(), Peers.Role.READER, work.source())
              .cursor(work.ledger(table));
    }
    return plan.stored != null && plan.stored.isUnsentTo(work.source(), lastSent);
  }
}
