package dev.tidemark.engine.jdbc;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.protocol.Additions;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Digest;
import dev.tidemark.api.protocol.DigestRequest;
import dev.tidemark.api.protocol.KeyRange;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.api.protocol.Receipt;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.protocol.Shelf;
import dev.tidemark.api.protocol.TableSelection;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.internal.admin.KeyStock;
import dev.tidemark.engine.internal.admin.Provisioner;
import dev.tidemark.engine.internal.admin.Restores;
import dev.tidemark.engine.internal.admin.Roster;
import dev.tidemark.engine.internal.apply.ApplyPass;
import dev.tidemark.engine.internal.codec.LogText;
import dev.tidemark.engine.internal.read.Digests;
import dev.tidemark.engine.internal.read.HeldKeys;
import dev.tidemark.engine.internal.read.JdbcFeed;
import dev.tidemark.engine.internal.store.Database;
import dev.tidemark.engine.internal.store.JdbcShelf;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A JDBC database's end of the protocol. */
final class JdbcReplica implements Replica {
  private static final Logger LOG = LoggerFactory.getLogger("dev.tidemark.apply");

  private final Set<TableName> withoutRanges = ConcurrentHashMap.newKeySet();
  private final Database database;
  private final StateReader states;
  private final Roster roster;
  private final Shelf shelf;

  JdbcReplica(Database database) {
    this.database = database;
    this.states = new StateReader(database);
    this.shelf = new JdbcShelf(database);
    this.roster = new Roster(database);
  }

  @Override
  public Optional<ReplicaId> identity() {
    return database.ledgers().lastRead().or(database::ledger).map(ledger -> ledger.id);
  }

  @Override
  public ReplicaState state(Scope scope, @Nullable ReplicaId peer) {
    ReplicaState state =
        database.peek("read the sync state", connection -> states.read(connection, scope, peer));
    if (peer != null && state.mark() != null) {
      roster.noteVisit(peer);
    }
    return state;
  }

  @Override
  public List<String> check(Scope scope, Additions missing) {
    return new Provisioner(database, scope, Deadline.NONE).problems(missing);
  }

  @Override
  public void prepare(Scope scope, Additions missing, Deadline deadline) {
    if (!missing.isEmpty() || state(scope, null).mark() == null) {
      new Provisioner(database, scope, deadline).provision(missing);
    }
  }

  @Override
  public List<Digest> digest(DigestRequest request, Deadline deadline) {
    return Digests.of(database, request, deadline);
  }

  @Override
  public List<List<Object>> heldKeys(TableSelection table, ReplicaId parent, Deadline deadline) {
    return HeldKeys.list(database, table, parent, deadline);
  }

  @Override
  public long keysWanted(TableName table) {
    return withoutRanges.contains(table) ? 0 : KeyStock.wanted(database, table);
  }

  @Override
  public Optional<KeyRange> reserveKeys(
      Scope scope, TableName table, long count, Deadline deadline) {
    return ifAllowed(table, () -> KeyStock.reserve(database, table, count, deadline));
  }

  @Override
  public void useKeys(TableName table, KeyRange range, Deadline deadline) {
    ifAllowed(
        table,
        () -> {
          KeyStock.use(database, table, range, deadline);
          return Optional.of(range);
        });
  }

  // Moving a counter takes rights that syncing does not. Without a range, a clash of keys is
  // parked.
  private Optional<KeyRange> ifAllowed(TableName table, Supplier<Optional<KeyRange>> move) {
    try {
      return withoutRanges.contains(table) ? Optional.empty() : move.get();
    } catch (StoreException e) {
      if (e.isTransient()) {
        throw e;
      }
      LOG.warn("A table gets no ranges of generated keys. {}", LogText.of(e.getMessage()));
      withoutRanges.add(table);
      return Optional.empty();
    }
  }

  @Override
  public ChangeFeed read(ReadRequest request, Deadline deadline) {
    return JdbcFeed.open(database, request, deadline);
  }

  @Override
  public Receipt apply(ApplyRequest request, ChangeFeed feed, Deadline deadline) {
    return ApplyPass.run(database, request, feed, deadline);
  }

  @Override
  public void acknowledge(Scope scope, ReplicaId reader, List<TableName> tables, long tick) {
    roster.acknowledge(reader, tables, tick);
  }

  @Override
  public boolean confirmHistory(Mark remembered, @Nullable ReplicaId peer, Deadline deadline) {
    return Restores.confirm(database, remembered, peer, deadline);
  }

  @Override
  public boolean remembers(Mark mark) {
    return database.peek(
        "read its history", connection -> database.ledgers().history().contains(connection, mark));
  }

  @Override
  public void renewIdentity(Deadline deadline) {
    Restores.renewIdentity(database, deadline);
  }

  @Override
  public Optional<Shelf> shelf() {
    return Optional.of(shelf);
  }
}
