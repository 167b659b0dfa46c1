package dev.tidemark.interop.faults;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.faults.Replicas;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Small pools, and syncs that get in each other's way. No pool here ever gives up waiting. */
@Timeout(value = 2, unit = TimeUnit.MINUTES)
class CrowdingTest {
  private final AtomicInteger tokens = new AtomicInteger();

  @ParameterizedTest
  @EnumSource
  void poolOfOneIsRefusedAtOnce(Kind kind) {
    try (Replicas replicas = start(kind);
        HikariDataSource pool = pool(replicas.hub(), 1)) {
      write(replicas.hub());
      SyncOrchestrator sync =
          SyncOrchestrator.between(replicas.member(0).provider(), kind.provider(pool));

      assertThatThrownBy(() -> sync.synchronize(Clerk.SCOPE))
          .isInstanceOf(InvalidSettingException.class)
          .hasMessageContainingAll("two connections", "maximumPoolSize");

      assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
      audit(replicas);
    }
  }

  @ParameterizedTest
  @EnumSource
  void crossingSyncsGetByOnPoolsOfTwo(Kind kind) {
    try (Replicas replicas = start(kind);
        HikariDataSource onePool = pool(replicas.hub(), 2);
        HikariDataSource otherPool = pool(replicas.member(0), 2)) {
      SyncProvider one = kind.provider(onePool);
      SyncProvider other = kind.provider(otherPool);

      race(replicas, SyncOrchestrator.between(one, other), SyncOrchestrator.between(other, one));
    }
  }

  @ParameterizedTest
  @EnumSource
  void twoProcessesSyncOneReplicaFromTheStart(Kind kind) {
    try (Replicas replicas = start(kind)) {
      race(
          replicas,
          replicas.orchestrator(0),
          SyncOrchestrator.between(replicas.member(0).newProvider(), replicas.hub().newProvider()));
    }
  }

  private static Replicas start(Kind kind) {
    Replicas replicas = Replicas.of(kind.databases(), kind.databases(), 1);
    Clerk.createTables(replicas.hub());
    replicas.all().forEach(Clerk::createJournal);
    return replicas;
  }

  private void race(Replicas replicas, SyncOrchestrator one, SyncOrchestrator other) {
    write(replicas.hub());
    CompletableFuture<?> rival = CompletableFuture.runAsync(() -> keepSyncing(one, replicas.hub()));
    keepSyncing(other, replicas.member(0));
    rival.join();
    audit(replicas);
  }

  private void keepSyncing(SyncOrchestrator sync, TestDatabase writtenTo) {
    for (int round = 0; round < Integer.getInteger("tidemark.rounds", 6); round++) {
      sync.withBatchBytes(300).synchronize(Clerk.SCOPE);
      write(writtenTo);
    }
  }

  private void write(TestDatabase database) {
    for (int i = 0; i < 5; i++) {
      new Clerk(database, tokens::incrementAndGet, tenant -> tenant, 3).write();
    }
  }

  private static void audit(Replicas replicas) {
    replicas.syncAll(Clerk.SCOPE);
    assertThatReplicas(replicas.all()).haveConverged(Clerk.SCOPE);
    Accounts accounts = new Accounts();
    replicas.all().forEach(accounts::collect);
    accounts.assertNothingIsLost(replicas.hub());
  }

  private static HikariDataSource pool(TestDatabase database, int size) {
    HikariDataSource pool = new HikariDataSource();
    pool.setDataSource(((HikariDataSource) database.dataSource()).getDataSource());
    pool.setMaximumPoolSize(size);
    pool.setConnectionTimeout(0);
    return pool;
  }
}
