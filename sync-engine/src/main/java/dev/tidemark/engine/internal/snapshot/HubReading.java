package dev.tidemark.engine.internal.snapshot;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncBusyException;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.protocol.ScopeSchema;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.protocol.TableSelection;
import dev.tidemark.api.protocol.TableState;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.internal.plan.TableOrder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The hub's side of writing a snapshot: it is read as a member that holds nothing would. */
final class HubReading {
  private static final long BATCH_BYTES = 2 << 20;

  final ScopeSchema schema;
  final ReplicaId reader;
  private final Replica hub;
  private final Scope scope;
  private final Deadline deadline;
  private final List<TableSchema> tables = new ArrayList<>();

  HubReading(SyncProvider provider, Scope scope, ReplicaId reader, Deadline deadline) {
    this.hub = provider.replica();
    this.scope = scope;
    this.reader = reader;
    this.deadline = deadline;
    ReplicaState state = hub.state(scope, reader);
    if (state.mark() == null || state.schema().listed().size() < scope.tables().size()) {
      provider.provision(scope);
      state = hub.state(scope, reader);
    }
    this.schema = withoutRevision(state.schema());
    Set<TableName> withheld = new HashSet<>(hub.terms(scope).withheld());
    scope.tables().stream()
        .filter(table -> table.direction() == SyncDirection.UPLOAD)
        .forEach(table -> withheld.add(schema.listed().get(table.name())));
    for (List<TableSchema> group : TableOrder.groups(schema.tables(), table -> table)) {
      group.stream().filter(table -> !withheld.contains(table.name())).forEach(tables::add);
    }
  }

  /** Returns whether an earlier snapshot has these tables, and a past that the hub still has. */
  boolean continues(Manifest earlier) {
    return earlier.schema().equals(schema)
        && earlier.tables().stream()
            .map(Manifest.Table::columns)
            .toList()
            .equals(tables.stream().map(HubReading::columnsOf).toList())
        && hub.identity().equals(Optional.of(earlier.mark().replica()))
        && hub.confirmHistory(earlier.mark(), null, deadline);
  }

  /** Opens the changes after a tick, or all rows after tick 0. */
  ChangeFeed read(long afterTick) {
    List<ReadRequest.Table> wanted = new ArrayList<>();
    for (TableSchema table : tables) {
      boolean wholeSlice = afterTick == 0 && schema.shares().get(table.name()) == Share.FEWER_ROWS;
      wanted.add(
          new ReadRequest.Table(
              columnsOf(table),
              ReadRequest.Wanted.NEWS,
              afterTick,
              Knowledge.EMPTY,
              null,
              wholeSlice ? List.of() : null));
    }
    return hub.read(
        new ReadRequest(scope, reader, wanted, null, BATCH_BYTES, true, false), deadline);
  }

  /** Returns where the hub stands. Asked once a feed is open, it is no older than the feed. */
  Map<TableName, TableState> tableStates() {
    ReplicaState state = hub.state(scope, reader);
    if (state.mark() == null || !schema.equals(withoutRevision(state.schema()))) {
      throw new SyncBusyException("The hub's tables changed during the snapshot. Try again.", null);
    }
    return state.tables();
  }

  List<Manifest.Table> describe(List<FeedHeader.Table> headers, Map<TableName, TableState> states) {
    List<Manifest.Table> described = new ArrayList<>();
    for (TableSchema table : tables) {
      TableState state = requireNonNull(states.get(table.name()));
      described.add(
          new Manifest.Table(
              columnsOf(table),
              table.primaryKey().size(),
              headers.get(described.size()),
              state.needsRefill(),
              state.unsyncedColumns()));
    }
    return described;
  }

  private static TableSelection columnsOf(TableSchema table) {
    Stream<String> travelling =
        table.columns().stream()
            .filter(column -> column.kind() != ValueKind.ROW_VERSION)
            .map(Column::name);
    return new TableSelection(
        table.name(), Stream.concat(table.primaryKey().stream(), travelling).distinct().toList());
  }

  private static ScopeSchema withoutRevision(ScopeSchema schema) {
    return Fill.restate(schema, 0, schema.tables(), schema.listed());
  }
}
