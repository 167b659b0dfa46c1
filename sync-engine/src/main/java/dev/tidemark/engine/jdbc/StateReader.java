package dev.tidemark.engine.jdbc;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.protocol.ScopeSchema;
import dev.tidemark.api.protocol.TableState;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.internal.store.Database;
import dev.tidemark.engine.internal.store.KnownSchema;
import dev.tidemark.engine.internal.store.Ledger;
import dev.tidemark.engine.internal.store.Peer;
import dev.tidemark.engine.internal.store.Peers;
import dev.tidemark.engine.internal.store.ScopeView;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.internal.store.TrackedTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads where a replica stands, in a few small queries and without a lock. */
final class StateReader {
  private static final int SETTLED_TABLES = 20_000;

  private final Database database;

  // A source's row changes only together with the ledger's revision.
  // A reader's changes at any time, but once it has read all, it cannot read more.
  private final Cache<List<Object>, Roles> caughtUp =
      Caffeine.newBuilder().maximumSize(1024).executor(Runnable::run).build();

  // With that and nothing unsealed, the whole state stands until the ledger changes.
  private final Cache<List<Object>, ReplicaState> settled =
      Caffeine.newBuilder()
          .maximumWeight(SETTLED_TABLES)
          .<List<Object>, ReplicaState>weigher((key, state) -> 1 + state.tables().size())
          .executor(Runnable::run)
          .build();

  private volatile long cachedRevision;

  StateReader(Database database) {
    this.database = database;
  }

  ReplicaState read(Connection connection, Scope scope, @Nullable ReplicaId peerId)
      throws SQLException {
    KnownSchema known = database.schema(connection);
    ScopeView view = known.view(scope);
    // The logs come before the ledger: what a seal takes from them meanwhile then shows in it.
    BitSet unsealed =
        view.capturing() && !view.tables().isEmpty()
            ? database.dialect().logsWithEntries(connection, view.logs())
            : new BitSet();
    unsealed.stream().mapToObj(view.tables()::get).forEach(database::noteUnsealed);
    Ledger ledger = database.ledgers().read(connection, known).orElse(null);
    if (ledger != null && ledger.revision() != cachedRevision) {
      // No entry of an earlier revision is asked for again, and they would fill megabytes.
      cachedRevision = ledger.revision();
      List.of(caughtUp, settled).forEach(Cache::invalidateAll);
    }
    ScopeSchema schema = view.schema(scope);
    if (ledger == null || peerId == null || !unsealed.isEmpty()) {
      return describe(connection, ledger, view, scope, schema, peerId, unsealed);
    }
    List<Object> key =
        List.of(ledger.revision(), peerId, schema.revision(), schema.slice(), scope.name());
    ReplicaState state = settled.getIfPresent(key);
    if (state == null) {
      boolean hasReadAll = caughtUp.getIfPresent(readerKey(ledger, view, peerId)) != null;
      state = describe(connection, ledger, view, scope, schema, peerId, unsealed);
      if (hasReadAll) {
        settled.put(key, state);
      }
    }
    return state;
  }

  private ReplicaState describe(
      Connection connection,
      @Nullable Ledger ledger,
      ScopeView view,
      Scope scope,
      ScopeSchema schema,
      @Nullable ReplicaId peerId,
      BitSet unsealed)
      throws SQLException {
    if (ledger == null || !view.capturing() || !isEnrolled(ledger, view, scope)) {
      return new ReplicaState(schema, null, Map.of(), null, null);
    }
    Roles roles =
        peerId == null
            ? new Roles(new Peer(), new Peer())
            : roles(connection, ledger, view, peerId);
    Peer peer = roles.source();
    Peer reader = roles.reader();
    Map<Knowledge, Knowledge> withOwnTick = new HashMap<>();
    Map<TableName, TableState> tables = new HashMap<>();
    for (TrackedTable table : view.tables()) {
      TableLedger entry = ledger.of(table);
      Peer.SliceCursor slice = peer.slice(entry, scope.name());
      boolean hasUnsealed = unsealed.get(tables.size());
      TableState.Load load =
          entry.hasReceived
              ? TableState.Load.SYNCED
              : (hasUnsealed || entry.changedTick > 0)
                  ? TableState.Load.FILLED
                  : TableState.Load.EMPTY;
      tables.put(
          table.name(),
          new TableState(
              hasUnsealed,
              view.slices().isEmpty() ? peer.lastNews(entry.changedTick) : entry.changedTick,
              peer.cursor(entry),
              reader.cursor(entry),
              withOwnTick.computeIfAbsent(entry.knowledge, _ -> ledger.knowledge(entry)),
              entry.forgotten,
              entry.baseline,
              entry.baselineTick,
              entry.baselineShared,
              load,
              entry.parkedRows(),
              entry.forgottenTick,
              entry.droppedTick,
              table.columnsBesides(entry.syncedColumns),
              entry.ungathered(table, peer, reader),
              peerId != null && peerId.equals(entry.columnSource),
              entry.partial && !entry.scopes.contains(entry.wholeScope),
              slice.slice(),
              slice.tick()));
    }
    return new ReplicaState(
        schema, ledger.mark(), tables, peer.mark, peer.resumePoints.get(scope.name()));
  }

  private static boolean isEnrolled(Ledger ledger, ScopeView view, Scope scope) {
    for (TrackedTable table : view.tables()) {
      TableLedger entry = ledger.tables.get(table.id());
      if (entry == null
          || !entry.isTracked()
          || entry.touchesAll
          || entry.keySignature != table.keySignature()
          || !entry.scopes.contains(scope.name())) {
        return false;
      }
    }
    return ledger.tick > 0;
  }

  private static List<Object> readerKey(Ledger ledger, ScopeView view, ReplicaId id) {
    return List.of(ledger.revision(), id, view.schema().revision());
  }

  private Roles roles(Connection connection, Ledger ledger, ScopeView view, ReplicaId id)
      throws SQLException {
    List<Object> key = readerKey(ledger, view, id);
    Roles known = caughtUp.getIfPresent(key);
    if (known != null) {
      return known;
    }
    List<Peer> both =
        database
            .ledgers()
            .peers()
            .read(connection, List.of(Peers.Role.SOURCE, Peers.Role.READER), id);
    Roles roles = new Roles(both.getFirst(), both.getLast());
    if (view.tables().stream()
        .map(ledger::of)
        .allMatch(
            table -> roles.reader().cursor(table) >= roles.source().lastNews(table.changedTick))) {
      caughtUp.put(key, roles);
    }
    return roles;
  }

  private record Roles(Peer source, Peer reader) {}
}
