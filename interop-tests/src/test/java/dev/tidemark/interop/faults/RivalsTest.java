package dev.tidemark.interop.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.faults.Fault;
import dev.tidemark.testkit.faults.FaultyDataSource;
import dev.tidemark.testkit.faults.JdbcCall;
import dev.tidemark.testkit.faults.Replicas;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Has another process provision a database between two statements of one that does the same. A
 * catalog is read by many statements, so the first sees part of what the other has done.
 */
class RivalsTest {
  private static final Scope EARLIER = Scope.builder("earlier").tables("note").build();
  private static final Scope SCOPE = Scope.builder("shop").tables("item").build();

  @ParameterizedTest
  @EnumSource
  void aRivalMayComeBeforeSomeStatements(Kind kind) {
    sweep(kind, true, 13);
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource
  void aRivalMayComeBeforeAnyStatement(Kind kind) {
    sweep(kind, true, 1);
    sweep(kind, false, 1);
  }

  private static void sweep(Kind kind, boolean installed, int stride) {
    int nth = 3;
    while (trial(kind, installed, stride == 1 ? nth - 2 : nth)) {
      nth += stride;
    }
    assertThat(nth).as("statements that were tried").isGreaterThan(10);
  }

  /** Returns whether the provisioning ran as many statements. */
  private static boolean trial(Kind kind, boolean installed, int nth) {
    try (Replicas replicas = Replicas.of(kind.databases(), Kind.H2.databases(), 1)) {
      TestDatabase hub = replicas.hub();
      hub.execute(
          "CREATE TABLE note (id {int} PRIMARY KEY)", "CREATE TABLE item (id {int} PRIMARY KEY)");
      if (installed) {
        hub.provider().provision(EARLIER);
      }
      CompletableFuture<Void> go = new CompletableFuture<>();
      CompletableFuture<Void> rival =
          go.thenRunAsync(() -> hub.provider().provision(SCOPE), work -> new Thread(work).start());
      AtomicInteger statements = new AtomicInteger();
      FaultyDataSource watched =
          FaultyDataSource.over(hub.dataSource())
              .failAt(
                  1,
                  (JdbcCall call) -> {
                    if (call.runsStatement() && statements.incrementAndGet() == nth) {
                      go.complete(null);
                      // It cannot end while this one holds the lock.
                      rival.copy().completeOnTimeout(null, 250, TimeUnit.MILLISECONDS).join();
                    }
                    return false;
                  },
                  Fault.ERROR);
      try (SyncProvider first = kind.provider(watched)) {
        first.provision(SCOPE);
        boolean met = !go.complete(null);
        assertThat(rival).succeedsWithin(Duration.ofMinutes(1));
        SyncOrchestrator sync = SyncOrchestrator.between(replicas.member(0).provider(), first);
        sync.synchronize(SCOPE);
        hub.execute("INSERT INTO item VALUES (1)");
        assertThat(sync.synchronize(SCOPE).downloadedRows()).isEqualTo(1);
        return met;
      }
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError("With the rival before statement " + nth, e);
    }
  }
}
