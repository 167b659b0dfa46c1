package dev.tidemark.engine.internal.apply;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.engine.internal.store.Peer;
import dev.tidemark.engine.internal.store.Peers;
import dev.tidemark.engine.internal.store.TableLedger;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.Set;

/**
 * Passes the values of columns that a replica has just fetched on to its own members. They may have
 * synced those columns all along, and then only a new version tells them.
 */
final class Relay {
  private final Work work;
  private final boolean needed;
  private final boolean uploads;

  Relay(Work work, TargetTable table, Set<String> fetched) throws SQLException {
    TableLedger ledger = work.ledger(table);
    Peers peers = work.tx().database().ledgers().peers();
    Map<ReplicaId, Peer> readers = peers.all(work.connection(), Peers.Role.READER);
    Map<ReplicaId, Peer> sources = peers.all(work.connection(), Peers.Role.SOURCE);
    boolean gathered = !fetched.equals(table.tracked.columnsBesides(ledger.syncedOrGathered()));
    Set<Integer> ids = fetched.stream().map(table.tracked::columnId).collect(toSet());
    boolean uploaded =
        sources.values().stream()
            .anyMatch(peer -> !Collections.disjoint(peer.uploadedColumns(ledger), ids));
    // Of a member that only downloads, it is not known which columns it has.
    boolean onlyRead =
        readers.keySet().stream()
            .anyMatch(id ->
                !id.equals(work.source())
                    && hasRead(readers, id, ledger)
                    && !hasRead(sources, id, ledger));
    this.work = work;
    this.needed = gathered || uploaded || onlyRead;
    this.uploads = hasRead(readers, work.source(), ledger);
  }

  private static boolean hasRead(Map<ReplicaId, Peer> peers, ReplicaId id, TableLedger table) {
    Peer peer = peers.get(id);
    return peer != null && peer.cursor(table) > 0;
  }

  void passOn(RowPlan plan, Version held) {
    if (needed) {
      // A write that never goes up would conflict with the source's next one.
      plan.become(
          plan.after,
          uploads
              ? new Resolving(work).ownWrite(held.vector(), held)
              : ReadBack.touchedUp(held, work.tx().dot()));
    }
  }
}
