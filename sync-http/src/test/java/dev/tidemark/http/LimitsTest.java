package dev.tidemark.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import com.zaxxer.hikari.HikariDataSource;
import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.SyncBusyException;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.SyncResult;
import dev.tidemark.api.SyncTimeoutException;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.engine.internal.staging.Spool;
import dev.tidemark.engine.internal.wire.Wire;
import dev.tidemark.http.internal.message.Call;
import dev.tidemark.testkit.FaultyLink;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No caller can take more than its part. */
class LimitsTest extends Scene {
  private static final EndpointLimits DEFAULT = EndpointLimits.DEFAULT;

  @BeforeEach
  void createTable() {
    hub.execute("CREATE TABLE item (id {int} PRIMARY KEY, v VARCHAR)");
  }

  @Test
  void largeRequestIsRefusedAtBothEnds() throws Exception {
    URI uri = serve(DEFAULT.withRequestBytes(20_000, 1 << 20));
    SyncOrchestrator orchestrator = calling(uri, "a", member);
    orchestrator.synchronize(ALL);
    insertItems(member, 1, 200);

    assertThatThrownBy(() -> orchestrator.synchronize(ALL))
        .hasMessageContainingAll("20000", "batch size");
    assertThat(RawCalls.post(uri, new byte[30_000]).statusCode()).isEqualTo(413);
    assertThat(orchestrator.withBatchBytes(10_000).synchronize(ALL).uploadedRows()).isEqualTo(200);
  }

  @ParameterizedTest(name = "rows: {0}")
  @ValueSource(ints = {1, 3})
  void smallRequestThatDecompressesToALargeOneIsRefused(int rows) {
    SyncOrchestrator orchestrator =
        calling(serve(DEFAULT.withRequestBytes(100_000, 1 << 20)), "a", member);
    orchestrator.synchronize(ALL);
    member.fill("INSERT INTO item VALUES (?, REPEAT('x', 3000000))", 1, rows, List::of);

    assertThatThrownBy(() -> orchestrator.synchronize(ALL))
        .hasMessageContainingAll("decoded", "1048576");
    assertThat(hub.count("item")).isZero();
  }

  @Test
  void atomicUploadBeyondTheStageCanGoBatchByBatch() {
    SyncOrchestrator orchestrator =
        calling(serve(DEFAULT.withStagedBytes(20_000)), "a", member).withBatchBytes(5000);
    orchestrator.synchronize(ALL);
    insertItems(member, 1, 200);

    assertThatThrownBy(() -> orchestrator.synchronize(ALL)).hasMessageContaining("BATCHED");
    assertThat(
            new Spool(hub.provider().replica().shelf().orElseThrow(), "all", idOf(member)).saved())
        .isEmpty();
    assertThat(orchestrator.withApplyMode(ApplyMode.BATCHED).synchronize(ALL).uploadedRows())
        .isEqualTo(200);
  }

  @Test
  void busyEndpointSaysWhenToRetryAndIsLeftAloneUntilThen() throws Exception {
    insertItems(hub, 1, 1);
    FaultyLink slow = FaultyLink.to(hub.provider());
    URI uri =
        serve(
            SyncEndpoint.builder(slow)
                .scope(ALL)
                .authenticator(BY_NAME)
                .limits(DEFAULT.withConcurrency(1, 0))
                .build());
    SocketLink link = closeLater(new SocketLink(uri));
    SyncOrchestrator second = calling(link.uri(), "b", newMember());
    SyncOrchestrator first = calling(uri, "a", member);
    CountDownLatch entered = new CountDownLatch(1);
    CompletableFuture<Boolean> release = new CompletableFuture<>();
    slow.before(
        FaultyLink.Call.READ,
        () -> {
          entered.countDown();
          release.join();
        });
    CompletableFuture<SyncResult> holding =
        CompletableFuture.supplyAsync(() -> first.synchronize(ALL));
    entered.await();

    HttpResponse<byte[]> refused = RawCalls.post(uri, Wire.pack(RawCalls.request(new Call.Note())));
    assertThat(refused.statusCode()).isEqualTo(503);
    assertThat(refused.headers().firstValue("Retry-After")).contains("1");
    assertThatThrownBy(() -> second.withRetries(0).synchronize(ALL))
        .isInstanceOf(SyncBusyException.class);
    assertThatThrownBy(() -> second.withTimeout(Duration.ofMillis(900)).synchronize(ALL))
        .isInstanceOf(SyncTimeoutException.class);
    assertThat(link.requests()).isLessThanOrEqualTo(2);

    release.complete(true);
    assertThat(holding.join().downloadedRows() + second.synchronize(ALL).downloadedRows())
        .isEqualTo(2);
  }

  @Test
  void callersThatDoNotReadGiveWayAndThoseThatDoNotSendHoldNothing() throws Exception {
    fillMoreThanSocketsBuffer();
    URI uri = serve(DEFAULT.withConcurrency(2, 10));
    for (int i = 0; i < 2; i++) {
      closeLater(RawCalls.begin(uri, new byte[10], 1000));
      startDownload(uri);
    }

    assertThat(calling(uri, "a", member).synchronize(ALL).downloadedRows())
        .isEqualTo(hub.count("item"));
    assertThat(lentConnections()).isOne();
  }

  @Test
  void stalledCallersAreCutOff() throws Exception {
    fillMoreThanSocketsBuffer();
    URI uri = serve(DEFAULT.withStallTimeout(Duration.ofMillis(500)));
    Socket inBody = closeLater(RawCalls.begin(uri, new byte[10], 1000));
    Socket inHead = closeLater(new Socket(uri.getHost(), uri.getPort()));
    inHead.getOutputStream().write("POST / HT".getBytes(UTF_8));
    startDownload(uri);

    assertThat(inBody.getInputStream().read()).isEqualTo(-1);
    assertThat(inHead.getInputStream().read()).isEqualTo(-1);
    while (lentConnections() > 0) {
      Thread.sleep(20);
    }
    assertThat(client(uri, "a").knowledge(ALL).size()).isOne();
  }

  @Test
  void endpointShowsThatItIsAtWorkBeforeItHasAnAnswer() {
    hub.execute("INSERT INTO item VALUES (1, 'old')");
    URI uri = serve(DEFAULT);
    SocketLink link = closeLater(new SocketLink(uri));
    SyncOrchestrator orchestrator = calling(link.uri(), "a", member);
    orchestrator.synchronize(ALL);
    member.execute("UPDATE item SET v = 'member'");

    SyncProvider working =
        Tampering.beforeApplying(
            hub.provider(),
            deadline -> {
              long before = link.down.bytes.get();
              while (link.down.bytes.get() == before) {
                deadline.check();
                LockSupport.parkNanos(10_000_000);
              }
            });
    link.switchTo(serve(SyncEndpoint.builder(working).scope(ALL).authenticator(BY_NAME).build()));

    assertThat(orchestrator.synchronize(ALL).uploadedRows()).isOne();
  }

  @Test
  void otherVersionsAndOtherServersAreNamed() throws Exception {
    URI uri = serve(DEFAULT);
    HttpResponse<byte[]> refused = RawCalls.post(uri, "application/vnd.tidemark.v2", new byte[20]);
    assertThat(refused.statusCode()).isEqualTo(415);
    assertThat(refused.headers().firstValue("Accept")).contains("application/vnd.tidemark.v1");

    HttpServer other = HttpServer.create(ANY_PORT, 0);
    other.createContext(
        "/",
        exchange -> {
          exchange.getResponseHeaders().set("Location", uri.toString());
          exchange.sendResponseHeaders(307, -1);
          exchange.close();
        });
    other.start();
    closeLater(() -> other.stop(0));
    URI moved = URI.create("http://127.0.0.1:" + other.getAddress().getPort() + "/?key=k3y");

    assertThatThrownBy(() -> calling(moved, "a", member).synchronize(ALL))
        .hasMessageContainingAll("307", "no Tidemark endpoint")
        .hasMessageNotContaining("k3y");
  }

  private void fillMoreThanSocketsBuffer() {
    hub.fill("INSERT INTO item VALUES (?, ?)", 1, 300, id -> List.of(id, noise(id, 30_000)));
  }

  private void startDownload(URI uri) throws IOException {
    ReadRequest read = readingAll(ALL, ReplicaId.random(), "ITEM", "ID", "V");
    byte[] body =
        Wire.pack(
            RawCalls.request(
                new Call.Read(read.receiver(), read.tables(), null, 1 << 16, true, null)));
    assertThat(closeLater(RawCalls.begin(uri, body, body.length)).getInputStream().read())
        .isEqualTo('H');
  }

  private int lentConnections() {
    return ((HikariDataSource) hub.dataSource()).getHikariPoolMXBean().getActiveConnections();
  }

  private URI serve(EndpointLimits limits) {
    return serve(endpoint(ALL).limits(limits).build());
  }
}
