package dev.tidemark.engine.internal.admin;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.dialect.Failure;
import dev.tidemark.engine.internal.store.Database;
import dev.tidemark.engine.internal.store.Ledger;
import dev.tidemark.engine.internal.store.Peer;
import dev.tidemark.engine.internal.store.Peers;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes down what members have read, when they came, and which are retired. It takes no lock. */
public final class Roster {
  private static final long PRECISION_MILLIS = 60_000;
  private static final Logger LOG = LoggerFactory.getLogger("dev.tidemark.apply");

  private final Database database;
  private final Cache<ReplicaId, Long> noted =
      Caffeine.newBuilder().maximumSize(100_000).executor(Runnable::run).build();

  public Roster(Database database) {
    this.database = database;
  }

  /** Notes that a member syncs, also if it finds nothing to do. At most once a minute for each. */
  public void noteVisit(ReplicaId member) {
    long now = database.clock().millis();
    Long last = noted.getIfPresent(member);
    if (last != null && Math.abs(now - last) < PRECISION_MILLIS) {
      return;
    }
    noted.put(member, now);
    Peer reader =
        database.peek(
            "read the sync state",
            connection -> database.ledgers().peers().read(connection, Peers.Role.READER, member));
    if (reader.isKnown()
        && (reader.retired || Math.abs(now - reader.lastSyncedAt) >= PRECISION_MILLIS)) {
      try {
        acknowledge(member, List.of(), 0);
      } catch (StoreException e) {
        LOG.debug("The time of an idle sync was not noted"); // As in a database that is read-only.
      }
    }
  }

  /** Takes no lock, and may fail: the reader's next sync repeats it. */
  public void acknowledge(ReplicaId reader, List<TableName> tables, long tick) {
    Ledger ledger = database.ledgers().lastRead().or(database::ledger).orElse(null);
    if (ledger == null) {
      return;
    }
    Set<TableName> read = Set.copyOf(tables);
    try {
      database.dispensable(
          change(
              reader,
              peer -> {
                ledger.tables.values().stream()
                    .filter(table -> read.contains(table.name))
                    .forEach(table -> peer.advance(table, tick));
                peer.lastSyncedAt = database.clock().millis();
                peer.retired = false;
              }));
    } catch (SQLException e) {
      Failure failure = database.dialect().transactions().classify(e);
      if (failure != Failure.BUSY && failure != Failure.DUPLICATE) {
        throw database.failure("note what a peer has read", e);
      }
    }
  }

  public void retire(ReplicaId member) {
    InvalidSettingException.check(
        database.ledger().isPresent(), "The database has no members, since it is not provisioned.");
    try {
      database.unlocked(
          change(
              member,
              peer -> {
                InvalidSettingException.check(
                    peer.isKnown(),
                    "There is no member " + member + ". The provider's status lists them.");
                peer.retired = true;
              }));
    } catch (SQLException e) {
      throw database.failure("retire a member", e);
    }
  }

  private Database.Writes change(ReplicaId reader, Consumer<Peer> change) {
    Peers peers = database.ledgers().peers();
    return connection -> {
      Peer peer = peers.read(connection, Peers.Role.READER, reader);
      change.accept(peer);
      peers.write(connection, Peers.Role.READER, reader, peer);
    };
  }
}
