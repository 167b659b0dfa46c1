package dev.tidemark.interop.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Scope;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.http.SyncServer;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.faults.FaultyDataSource;
import dev.tidemark.testkit.faults.ManualClock;
import dev.tidemark.testkit.faults.Replicas;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A hub and a member, each behind a link and a data source that can fail. */
final class Rig implements AutoCloseable {
  final ManualClock clock = ManualClock.at(Instant.now());
  final TestDatabase hub;
  final TestDatabase member;
  final Path folder;
  private final Replicas replicas;
  private final Map<Side, FaultyDataSource> sources = new EnumMap<>(Side.class);
  private final Map<Side, SyncProvider> providers = new EnumMap<>(Side.class);
  private final Map<Side, FaultyLink> links = new EnumMap<>(Side.class);
  private TestDatabase bystander;
  private SyncProvider client;

  private SyncServer server;

  Rig(Kind hubKind, Kind memberKind, Path folder) {
    this.folder = folder;
    replicas = Replicas.of(hubKind.databases(), memberKind.databases(), 1);
    hub = replicas.hub();
    member = replicas.member(0);
    sources.put(Side.REMOTE, FaultyDataSource.over(hub.dataSource()));
    sources.put(Side.LOCAL, FaultyDataSource.over(member.dataSource()));
    restart();
  }

  /** Replaces the providers, as a new process would. */
  void restart() {
    stopServing();
    sources.forEach((side, source) -> {
      TestDatabase database = side == Side.REMOTE ? hub : member;
      providers.put(side, clock.drive(database.factory().provider(source)));
      links.put(side, FaultyLink.to(providers.get(side)));
    });
  }

  /** Has syncs reach the hub over HTTP, until the next restart. */
  void serve(Scope scope) {
    if (server == null) {
      server = Endpoints.serve(provider(Side.REMOTE), scope, 0);
      client = Endpoints.call(server.uri());
      links.put(Side.REMOTE, FaultyLink.to(client));
    }
  }

  private void stopServing() {
    if (server != null) {
      client.close();
      server.close();
      server = null;
    }
  }

  List<TestDatabase> both() {
    return replicas.all();
  }

  FaultyDataSource source(Side side) {
    return sources.get(side);
  }

  FaultyLink link(Side side) {
    return links.get(side);
  }

  SyncProvider provider(Side side) {
    return providers.get(side);
  }

  /** It does not retry, so a lock that was left behind fails it. */
  SyncOrchestrator orchestrator() {
    return SyncOrchestrator.between(link(Side.LOCAL), link(Side.REMOTE))
        .withRetries(0)
        .withBatchBytes(300)
        .withTimeout(Duration.ofMinutes(1));
  }

  SyncResult sync(Scope scope) {
    return orchestrator().synchronize(scope);
  }

  /**
   * Syncs a third replica with the hub. It is always the same one: new ones would lengthen the
   * hub's list of members, and so each trial, faster than a sweep advances.
   */
  void syncBystander(Scope scope) {
    if (bystander == null) {
      bystander = Kind.H2.databases().create();
    }
    SyncOrchestrator.between(bystander.provider(), provider(Side.REMOTE)).synchronize(scope);
  }

  void heal() {
    sources.values().forEach(FaultyDataSource::heal);
    links.values().forEach(FaultyLink::heal);
  }

  void assertNothingIsLeft() throws InterruptedException {
    assertThat(folder)
        .isDirectoryNotContaining(file ->
            !file.getFileName().toString().matches("manifest|writer\\.lock|\\w{64}\\.rows"));
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().matches("tidemark-(reader|writer)")) {
        thread.join(10_000);
        assertThat(thread.isAlive()).as("%s lives on", thread.getName()).isFalse();
      }
    }
    // An endpoint may still be ending a call.
    for (int wait = 0;
        server != null && source(Side.REMOTE).openConnections() > 0 && wait < 1000;
        wait++) {
      Thread.sleep(10);
    }
    sources.forEach((side, source) -> {
      assertThat(source.openConnections()).as("%s connections left open", side).isZero();
      assertThat(source.alteredConnections()).as("%s connections altered", side).isZero();
    });
  }

  @Override
  public void close() {
    stopServing();
    if (bystander != null) {
      bystander.close();
    }
    replicas.close();
  }
}
