package dev.tidemark.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Cancellation;
import dev.tidemark.api.Scope;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncCancelledException;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.engine.SyncOutlook;
import dev.tidemark.engine.internal.wire.Wire;
import dev.tidemark.http.internal.message.Call;
import dev.tidemark.testkit.TestDatabase;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LongPollTest extends Scene {
  private static final Duration LONG = Duration.ofSeconds(20);

  @BeforeEach
  void createTables() {
    hub.execute(ITEM, "CREATE TABLE other (id {int} PRIMARY KEY)");
  }

  @Test
  void endsWithAChangeAtTheHubOrFromAnotherMember() {
    Scope items = Scope.builder("items").tables("item").build();
    URI uri =
        serve(
            endpoint(ALL)
                .scope(items)
                .limits(EndpointLimits.DEFAULT.withConcurrency(1, 10))
                .build());
    SyncOrchestrator waiting = calling(uri, "a", member);
    TestDatabase writer = newMember();
    SyncOrchestrator writing = calling(uri, "b", writer);
    waiting.synchronize(items);
    writing.synchronize(ALL);
    SyncOutlook idle = waiting.outlook(items);
    writer.execute("INSERT INTO other VALUES (1)");
    writing.synchronize(ALL);
    assertThat(idle.awaitChanges(Side.REMOTE, Duration.ofMillis(200))).isFalse();

    for (TestDatabase source : List.of(hub, writer)) {
      SyncOutlook outlook = waiting.outlook(items);
      CompletableFuture<Boolean> news =
          CompletableFuture.supplyAsync(() -> outlook.awaitChanges(Side.REMOTE, LONG));
      writing.synchronize(ALL);
      assertThat(news).isNotDone();
      source.update("INSERT INTO item VALUES (?, 'new')", source.count("item"));
      writing.synchronize(ALL);

      assertThat(news.join()).isTrue();
      assertThat(waiting.synchronize(items).downloadedRows()).isOne();
    }
  }

  @Test
  void endsWithACancellation() {
    Cancellation cancellation = new Cancellation();
    SyncOrchestrator orchestrator = calling(serve(ALL), "a", member).withCancellation(cancellation);
    orchestrator.synchronize(ALL);
    SyncOutlook outlook = orchestrator.outlook(ALL);
    CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS).execute(cancellation::cancel);

    assertThatThrownBy(() -> outlook.awaitChanges(Side.REMOTE, LONG))
        .isInstanceOf(SyncCancelledException.class);
  }

  @Test
  void manyWaitersShareOneThreadsLookAtTheDatabaseUpToTheLimit() throws Exception {
    int waiters = 100;
    Set<String> lookers = ConcurrentHashMap.newKeySet();
    SyncProvider watched =
        Tampering.watching(hub.provider(), () -> lookers.add(Thread.currentThread().getName()));
    URI uri =
        serve(
            SyncEndpoint.builder(watched)
                .scope(ALL)
                .authenticator(BY_NAME)
                .limits(EndpointLimits.DEFAULT.withLongPolls(waiters))
                .build());
    long tick = hub.provider().replica().state(ALL, null).mark().tick();
    List<TableName> tables = List.of(TableName.of("ITEM"));
    byte[] poll = Wire.pack(RawCalls.request(new Call.Await(tables, tick, LONG.toMillis())));
    lookers.clear();
    List<Socket> sockets = new ArrayList<>();
    for (int i = 0; i <= waiters; i++) {
      sockets.add(closeLater(RawCalls.begin(uri, poll, poll.length)));
    }
    while (!anyAnswered(sockets)) {
      Thread.sleep(10);
    }

    hub.execute("INSERT INTO item VALUES (1, 'new')");

    List<String> statuses = new ArrayList<>();
    for (Socket socket : sockets) {
      statuses.add(new String(socket.getInputStream().readNBytes(12), UTF_8));
    }
    assertThat(statuses)
        .containsOnlyOnce("HTTP/1.1 503")
        .filteredOn("HTTP/1.1 200"::equals)
        .hasSize(waiters);
    assertThat(lookers).containsExactly("tidemark-watch");
  }

  private static boolean anyAnswered(List<Socket> sockets) throws IOException {
    for (Socket socket : sockets) {
      if (socket.getInputStream().available() > 0) {
        return true;
      }
    }
    return false;
  }
}
