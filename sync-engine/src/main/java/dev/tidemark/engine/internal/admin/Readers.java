package dev.tidemark.engine.internal.admin;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.engine.internal.store.Ledger;
import dev.tidemark.engine.internal.store.Pager;
import dev.tidemark.engine.internal.store.Peer;
import dev.tidemark.engine.internal.store.Peers;
import dev.tidemark.engine.internal.store.RowVersion;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.internal.store.TrackedTable;
import dev.tidemark.engine.internal.store.Transaction;
import dev.tidemark.engine.internal.store.VersionTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How far other replicas have read this one. */
final class Readers {
  private static final int PAGE = 4096;

  private final Connection connection;
  private final Ledger ledger;
  private final Peers store;
  private final Map<ReplicaId, Peer> readers;
  private @Nullable Map<ReplicaId, Peer> sources;

  Readers(Connection connection, Ledger ledger, Peers store) throws SQLException {
    this.connection = connection;
    this.ledger = ledger;
    this.store = store;
    this.readers = store.all(connection, Peers.Role.READER);
  }

  static Readers of(Transaction tx) throws SQLException {
    return new Readers(tx.connection(), tx.ledger(), tx.database().ledgers().peers());
  }

  boolean isEmpty() {
    return readers.isEmpty();
  }

  Map<ReplicaId, Peer> all() {
    return readers;
  }

  /** Returns the last tick that some replica has read. */
  long lastRead(TableLedger table) {
    return readers.values().stream().mapToLong(peer -> peer.cursor(table)).max().orElse(0);
  }

  long readByAll(TableLedger table) throws SQLException {
    long tick = Long.MAX_VALUE;
    for (ReplicaId member : active()) {
      tick = Math.min(tick, heldUpTo(member, table));
    }
    return tick;
  }

  /**
   * Returns whether it has read a source to the end without taking its Knowledge, as a child does.
   */
  boolean hasParent(TableLedger table) throws SQLException {
    return !table.lacksSentRows()
        && !table.wholeScope.isEmpty()
        && sources().entrySet().stream()
            .anyMatch(source ->
                source.getValue().cursor(table) > table.knowledge.tickOf(source.getKey()));
  }

  private Map<ReplicaId, Peer> sources() throws SQLException {
    if (sources == null) {
      sources = store.all(connection, Peers.Role.SOURCE);
    }
    return sources;
  }

  /** Returns the tick up to which a member holds a table, which is all of them if it syncs none. */
  long heldUpTo(ReplicaId member, TableLedger table) throws SQLException {
    long cursor = requireNonNull(readers.get(member)).cursor(table);
    Peer source = sources().get(member);
    // It does not read back what it has sent itself.
    long held =
        source != null && cursor >= source.echoesAfter
            ? Math.max(cursor, source.echoesUpTo)
            : cursor;
    return cursor == 0 || table.released ? Long.MAX_VALUE : held;
  }

  /** Returns a tick up to which no member that is not retired has anything left to read. */
  long lastReadByEveryMember() throws SQLException {
    long tick = Long.MAX_VALUE;
    for (ReplicaId member : active()) {
      for (TableLedger table : ledger.tables.values()) {
        long held = heldUpTo(member, table);
        tick = held < table.changedTick ? Math.min(tick, held) : tick;
      }
    }
    return tick;
  }

  List<ReplicaId> outdated() throws SQLException {
    List<ReplicaId> outdated = new ArrayList<>();
    for (ReplicaId member : active()) {
      if (isOutdated(member)) {
        outdated.add(member);
      }
    }
    return outdated;
  }

  boolean isOutdated(ReplicaId member) throws SQLException {
    for (TableLedger table : ledger.tables.values()) {
      if (heldUpTo(member, table) < Math.min(table.forgottenTick, table.changedTick)) {
        return true;
      }
    }
    return false;
  }

  private List<ReplicaId> active() {
    return readers.entrySet().stream()
        .filter(reader -> !reader.getValue().retired)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Counts the versions made here that no replica has read, and stops once they are enough. */
  long countUnsent(TrackedTable table, TableLedger entry, long enough) throws SQLException {
    long unsent = 0;
    for (boolean deleted : List.of(false, true)) {
      long after = RowVersion.slot(lastRead(entry), deleted);
      Pager pager =
          table.versions().bySlot(List.of(after), RowVersion.slot(entry.changedTick, deleted));
      while (!pager.isDone() && unsent < enough) {
        unsent +=
            pager.next(connection, PAGE).stream()
                .filter(row -> VersionTable.decode(row).cameFrom() == null)
                .count();
      }
    }
    return unsent;
  }
}
