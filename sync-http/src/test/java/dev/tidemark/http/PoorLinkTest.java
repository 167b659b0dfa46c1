package dev.tidemark.http;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidemark.api.Cancellation;
import dev.tidemark.api.Filter;
import dev.tidemark.api.Scope;
import dev.tidemark.api.Side;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncCancelledException;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.SyncResult;
import dev.tidemark.api.SyncTimeoutException;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.engine.internal.staging.Spool;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A transfer of a hundred batches, over a socket that is cut and stalls. */
class PoorLinkTest extends Scene {
  private static final int ROWS = 4000;
  private static final long BATCH_BYTES = 10_600;
  private static final long PAYLOAD = ROWS * 200L;

  private SyncServer server;
  private SocketLink link;

  @ParameterizedTest(name = "to the {0} side, as a first load: {1}")
  @CsvSource({"LOCAL, false", "REMOTE, false", "LOCAL, true", "REMOTE, true"})
  void finishedBatchesAreNotSentAgain(Side receiver, boolean firstLoad) throws Exception {
    start(ALL, receiver, firstLoad);
    SocketLink.Way way = link.towards(receiver);
    way.cutEvery(PAYLOAD / 10);
    CountDownLatch stalled = way.stallAfter(PAYLOAD / 2);
    Cancellation cancellation = new Cancellation();
    SyncOrchestrator before = orchestrator().withCancellation(cancellation);
    CompletableFuture<?> sync = CompletableFuture.runAsync(() -> before.synchronize(ALL));
    assertThat(stalled.await(1, TimeUnit.MINUTES)).as("%s", sync).isTrue();
    cancellation.cancel();
    assertThatThrownBy(sync::join).hasCauseInstanceOf(SyncCancelledException.class);
    assertThat(at(receiver).count("item") > 0).isEqualTo(firstLoad);

    restartBoth(ALL);
    way.cutEvery(PAYLOAD / 10);
    orchestrator().synchronize(ALL);

    assertThatReplicas(hub, member).haveEqualRows("item");
    assertThat(at(receiver).count("item")).isEqualTo(ROWS);
    assertThat(link.cuts()).isGreaterThanOrEqualTo(9);
    assertThat(way.bytes.get()).isBetween(PAYLOAD, PAYLOAD * 14 / 10);
  }

  @ParameterizedTest
  @EnumSource(Side.class)
  void resumedAtomicPassAppliesTheSourceAsItIsNow(Side receiver) {
    start(ALL, receiver, false);
    SocketLink.Way way = link.towards(receiver);
    way.cutEvery(PAYLOAD * 9 / 10);
    assertThatThrownBy(() -> orchestrator().withRetries(0).synchronize(ALL))
        .isInstanceOf(StoreException.class);
    at(receiver.other())
        .execute("DELETE FROM item WHERE id = 5", "UPDATE item SET v = 'edited' WHERE id = 900");
    way.heal();
    long sent = way.bytes.get();

    SyncResult result = orchestrator().synchronize(ALL);

    assertThat(result.uploadedRows() + result.downloadedRows()).isEqualTo(ROWS - 1);
    assertThatReplicas(hub, member).haveEqualRows("item");
    assertThat(way.bytes.get() - sent).isLessThan(PAYLOAD * 6 / 10);
    Spool spool =
        new Spool(
            at(receiver).provider().replica().shelf().orElseThrow(),
            "all",
            idOf(at(receiver.other())));
    assertThat(spool.saved()).isEmpty();
  }

  @ParameterizedTest(name = "first load: {0}")
  @ValueSource(booleans = {false, true})
  void filteredDownloadGetsThrough(boolean firstLoad) {
    Scope filtered =
        Scope.builder("all")
            .table("item", t -> t.where(Filter.column("id").greaterThan(10)))
            .build();
    start(filtered, Side.LOCAL, firstLoad);
    link.down.cutEvery(PAYLOAD / 10);

    orchestrator().synchronize(ALL);

    assertThat(member.count("item")).isEqualTo(ROWS - 10);
    assertThat(link.down.bytes.get()).isLessThan(PAYLOAD * 14 / 10);
  }

  @Test
  void timeOutAndInterruptEndAStalledSyncAndTheStallTimeOutResumesIt() throws Exception {
    start(ALL, Side.LOCAL, false);
    link.down.stallAfter(0);
    assertThatThrownBy(() -> orchestrator().withTimeout(Duration.ofMillis(300)).synchronize(ALL))
        .isInstanceOf(SyncTimeoutException.class);

    CountDownLatch stalled = link.down.stallAfter(PAYLOAD / 4);
    CompletableFuture<Throwable> failure = new CompletableFuture<>();
    SyncOrchestrator interrupted = orchestrator();
    Thread thread =
        new Thread(() -> failure.complete(catchThrowable(() -> interrupted.synchronize(ALL))));
    thread.start();
    stalled.await();
    thread.interrupt();
    assertThat(failure.join()).isInstanceOf(SyncCancelledException.class);

    link.down.stallAfter(PAYLOAD / 4);
    SyncProvider impatient =
        closeLater(
            HttpSyncProvider.builder(link.uri())
                .bearerToken("a")
                .stallTimeout(Duration.ofSeconds(1))
                .build());
    SyncOrchestrator.between(member.provider(), impatient)
        .withBatchBytes(BATCH_BYTES)
        .synchronize(ALL);
    assertThatReplicas(hub, member).haveEqualRows("item");
  }

  private void start(Scope scope, Side receiver, boolean firstLoad) {
    hub.execute(ITEM);
    member.execute(ITEM);
    server = closeLater(SyncServer.start(endpoint(scope).build(), ANY_PORT));
    if (!firstLoad) {
      calling(server.uri(), "a", member).synchronize(ALL);
    }
    insertItems(at(receiver.other()), 1, ROWS);
    link = closeLater(new SocketLink(server.uri()));
  }

  private void restartBoth(Scope scope) {
    server.close();
    hub.reopen();
    member.reopen();
    link.switchTo(serve(scope));
  }

  /** With fewer retries than there are cuts, since those that follow progress do not count. */
  private SyncOrchestrator orchestrator() {
    return calling(link.uri(), "a", member).withBatchBytes(BATCH_BYTES).withRetries(4);
  }
}
