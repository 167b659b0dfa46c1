package dev.tidemark.engine.internal.admin;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.engine.internal.apply.ReissuedTicks;
import dev.tidemark.engine.internal.store.Database;
import dev.tidemark.engine.internal.store.History;
import dev.tidemark.engine.internal.store.KnownSchema;
import dev.tidemark.engine.internal.store.Ledger;
import dev.tidemark.engine.internal.store.Pager;
import dev.tidemark.engine.internal.store.Peer;
import dev.tidemark.engine.internal.store.Peers;
import dev.tidemark.engine.internal.store.RowVersion;
import dev.tidemark.engine.internal.store.Sealer;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.internal.store.TrackedTable;
import dev.tidemark.engine.internal.store.Transaction;
import dev.tidemark.engine.internal.store.VersionTable;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a restored or copied database a new identity, before its ticks are taken for another's. */
public final class Restores {
  private static final int PAGE = 4096;

  private final Transaction tx;
  private final Ledger ledger;
  private final Deadline deadline;
  private final Dot fork;
  private final ReissuedTicks reissued;

  private Restores(Transaction tx, long lastSharedTick, Deadline deadline) {
    this.tx = tx;
    this.ledger = tx.ledger();
    this.deadline = deadline;
    this.fork = new Dot(ledger.id, lastSharedTick);
    this.reissued = ReissuedTicks.of(fork, ledger.tick);
  }

  /**
   * Returns whether the mark is in this replica's history. If not, the replica starts a new one.
   */
  public static boolean confirm(
      Database database, Mark remembered, @Nullable ReplicaId peer, Deadline deadline) {
    History history = database.ledgers().history();
    if (database.peek("read its history", connection -> history.contains(connection, remembered))) {
      return true;
    }
    KnownSchema known = database.schema();
    database.change(
        "take a new identity",
        deadline,
        tx -> {
          if (tx.ledger().id.equals(remembered.replica())) {
            long shared =
                history.lastShared(
                    tx.connection(),
                    remembered,
                    Math.min(lastReadBy(tx, peer), remembered.tick() - 1));
            new Restores(tx, shared, deadline).fork(known);
          }
        });
    return false;
  }

  // The peer's mark has only ever moved along one history, so what it read here is part of that.
  private static long lastReadBy(Transaction tx, @Nullable ReplicaId peer) throws SQLException {
    if (peer == null) {
      return 0;
    }
    Peer reader = tx.database().ledgers().peers().read(tx.connection(), Peers.Role.READER, peer);
    return tx.ledger().tables.values().stream().mapToLong(reader::cursor).max().orElse(0);
  }

  public static void renewIdentity(Database database, Deadline deadline) {
    KnownSchema known = database.schema();
    database.change(
        "take a new identity",
        deadline,
        tx -> new Restores(tx, tx.ledger().tick, deadline).fork(known));
  }

  private void fork(KnownSchema known) throws SQLException {
    boolean hasReissued = ledger.tick > fork.tick();
    ledger.renewIdentity(fork.tick());
    tx.dot();
    if (hasReissued) {
      ledger.forks.add(fork);
    }
    for (TableLedger entry : ledger.tables.values()) {
      // The other history draws from the same range of keys, or grants it.
      entry.keyRange = null;
      entry.keepsOwnCounter = false;
      entry.mayHoldPurgedRows = true;
      if (entry.released || !known.hasKeyedTable(entry.name)) {
        continue;
      }
      TrackedTable table = known.table(entry.name);
      if (hasReissued) {
        countersign(table, ledger.of(table));
      }
      if (entry.isTracked() && known.isCapturing(table)) {
        Sealer.sealAfterFork(tx, table, deadline);
      }
    }
  }

  /** Makes all that stands under a reissued tick news to those who know the other history. */
  private void countersign(TrackedTable table, TableLedger entry) throws SQLException {
    Dot now = tx.dot();
    entry.knowledge = entry.knowledge.join(reissued.notes());
    if (isReissued(entry.forgotten)) {
      entry.forgotten = replaceReissued(entry.forgotten);
      entry.forgottenTick = now.tick();
    }
    if (isReissued(entry.baseline)) {
      entry.baseline = replaceReissued(entry.baseline);
      entry.baselineTick = entry.baselineTick == 0 ? 0 : now.tick();
      entry.changedTick = now.tick();
    }
    VersionTable.Writer writer = table.versions().writer();
    for (boolean deleted : List.of(false, true)) {
      Pager rows =
          table
              .versions()
              .bySlot(
                  List.of(RowVersion.slot(fork.tick(), deleted)),
                  RowVersion.slot(now.tick() - 1, deleted));
      while (!rows.isDone()) {
        deadline.check();
        for (@Nullable Object[] row : rows.next(tx.connection(), PAGE)) {
          RowVersion held = VersionTable.decode(row);
          if (isReissued(held.version().vector())
              && held.version().kind() != Version.Kind.EVICTED) {
            writer.put(
                held.restamped(ReissuedTicks.countersigned(held.version(), now), now.tick()), true);
            entry.changedTick = now.tick();
          }
        }
        writer.flush(tx.connection());
      }
    }
  }

  private boolean isReissued(Knowledge vector) {
    return reissued.touch(vector, List.of(fork));
  }

  private Knowledge replaceReissued(Knowledge vector) {
    return reissued.trusted(vector, List.of(fork)).with(ledger.id, tx.dot().tick());
  }
}
