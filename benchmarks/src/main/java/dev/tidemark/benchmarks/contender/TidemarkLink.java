package dev.tidemark.benchmarks.contender;

import dev.tidemark.api.Filter;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.benchmarks.database.Pair;
import dev.tidemark.benchmarks.shape.Table;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.engine.snapshot.SnapshotWriter;
import dev.tidemark.engine.snapshot.SyncSnapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** Two providers and their orchestrator. */
final class TidemarkLink implements Link {
  private final int tables;
  private final Scope scope;
  private final SyncProvider hub;
  private final SyncProvider member;
  private final Transport.Way way;
  private final SyncOrchestrator orchestrator;

  TidemarkLink(Pair pair, Transport transport) throws IOException {
    tables = pair.shape().tables();
    scope = scopeOf(pair);
    hub = pair.product().provider(pair.hubUrl());
    member = pair.product().provider(pair.memberUrl());
    way = transport.reach(hub, scope);
    orchestrator = SyncOrchestrator.between(member, way.remote());
  }

  private static Scope scopeOf(Pair pair) {
    Scope.Builder scope = Scope.builder("benchmark");
    for (Table table : pair.tables()) {
      Filter half = Filter.column(table.filtered().name()).lessThan(Table.FILTER_BOUND);
      scope.table(table.name(), whole -> pair.filtered() ? whole.where(half) : whole);
    }
    return scope.build();
  }

  @Override
  public void track() {
    hub.provision(scope);
    member.provision(scope.forLocalSide());
  }

  @Override
  public void load() {
    orchestrator.synchronize(scope);
  }

  @Override
  public void sync(Changes changes) {
    orchestrator.synchronize(scope);
  }

  @Override
  public void settleConflicts(Changes changes) {
    expect("conflicts", changes, orchestrator.synchronize(scope).conflictCount());
  }

  @Override
  public void reconcile(Changes differing) {
    settleConflicts(differing);
  }

  @Override
  public void verify(Changes differing) {
    expect("differences", differing, orchestrator.verify(scope).differingRows());
  }

  @Override
  public Step cleanup(Changes deletes) {
    return () -> expect("tombstones", deletes, hub.cleanUp(Duration.ZERO).purgedTombstones());
  }

  @Override
  public Step snapshot(Path folder) {
    SnapshotWriter.of(hub, scope).writeTo(folder);
    return () -> {
      try (SyncSnapshot snapshot = SyncSnapshot.in(folder)) {
        snapshot.fill(member, scope);
      }
    };
  }

  @Override
  public long bytesMoved() {
    return way.bytesMoved();
  }

  private void expect(String what, Changes changes, long found) {
    long expected = (long) changes.size() * tables;
    if (found != expected) {
      throw new IllegalStateException("Expected %d %s, not %d.".formatted(expected, what, found));
    }
  }

  @Override
  public void close() throws IOException {
    try (hub;
        member) {
      way.close();
    }
  }
}
