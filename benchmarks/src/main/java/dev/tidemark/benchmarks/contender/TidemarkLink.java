package dev.tidemark.benchmarks.contender;

import static java.util.Objects.requireNonNull;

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
import org.jspecify.annotations.Nullable;

/** Two providers and their orchestrator. */
final class TidemarkLink implements Link {
  private final int tables;
  private final Scope scope;
  private final SyncProvider hub;
  private final SyncProvider member;
  private final Transport transport;
  private Transport.@Nullable Way way;

  TidemarkLink(Pair pair, Transport transport) {
    this.transport = transport;
    tables = pair.shape().tables();
    scope = scopeOf(pair);
    hub = pair.product().provider(pair.hubUrl());
    member = pair.product().provider(pair.memberUrl());
  }

  // Opened late, since it may start the hub's tracking.
  private Transport.Way way() throws IOException {
    if (way == null) {
      way = transport.reach(hub, scope);
    }
    return way;
  }

  private SyncOrchestrator orchestrator() throws IOException {
    return SyncOrchestrator.between(member, way().remote());
  }

  private static Scope scopeOf(Pair pair) {
    Scope.Builder scope = Scope.builder("benchmark");
    for (Table table : pair.tables()) {
      Filter half = Filter.column(table.filtered().name()).equalTo(true);
      scope.table(table.name(), whole -> pair.filtered() ? whole.where(half) : whole);
    }
    return scope.build();
  }

  @Override
  public void track() throws IOException {
    hub.provision(scope);
    member.provision(scope.forLocalSide());
    way();
  }

  @Override
  public void load() throws IOException {
    orchestrator().synchronize(scope);
  }

  @Override
  public void sync(Changes changes) throws IOException {
    orchestrator().synchronize(scope);
  }

  @Override
  public void settleConflicts(Changes changes) throws IOException {
    expect("conflicts", changes, orchestrator().synchronize(scope).conflictCount());
  }

  @Override
  public void reconcile(Changes differing) throws IOException {
    settleConflicts(differing);
  }

  @Override
  public void verify(Changes differing) throws IOException {
    expect("differences", differing, orchestrator().verify(scope).differingRows());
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
  public Traffic traffic() {
    return requireNonNull(way).traffic();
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
      if (way != null) {
        way.close();
      }
    }
  }
}
