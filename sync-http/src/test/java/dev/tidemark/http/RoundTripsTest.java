package dev.tidemark.http;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.ConflictResolver;
import dev.tidemark.api.Filter;
import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncException;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.protocol.TableSelection;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.SyncOrchestrator;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a sync costs on the link. */
class RoundTripsTest extends Scene {
  @Test
  void idleSyncIsOneRequestAndASmallTwoWaySyncThree() {
    hub.execute(ITEM, "INSERT INTO item VALUES (1, 'first')");
    SocketLink link = closeLater(new SocketLink(serve(ALL)));
    SyncOrchestrator orchestrator = calling(link.uri(), "a", member);
    orchestrator.synchronize(ALL);
    orchestrator.synchronize(ALL);
    assertThat(requests(link, orchestrator)).isOne();
    assertThat(requests(link, calling(link.uri(), "a", member))).as("in a new process").isOne();

    hub.execute("UPDATE item SET v = 'hub'");
    member.execute("INSERT INTO item VALUES (2, 'member')");

    assertThat(requests(link, orchestrator)).isEqualTo(3);
    assertThatReplicas(hub, member).haveEqualRows("item");
  }

  @Test
  void acknowledgementArrivesByItselfOrAtTheClose() throws InterruptedException {
    hub.execute(ITEM, "INSERT INTO item VALUES (1, 'first')");
    HttpSyncProvider remote = client(serve(ALL), "a");
    SyncOrchestrator.between(member.provider(), remote).synchronize(ALL);
    while (hub.provider().members().isEmpty()) {
      Thread.sleep(20);
    }
    hub.execute("UPDATE item SET v = 'second'");
    SyncOrchestrator.between(member.provider(), remote).synchronize(ALL);

    remote.close();

    hub.provider().deprovision(ALL);
    assertThat(hub.provider().replica().identity()).isEmpty();
  }

  @ParameterizedTest(name = "filtered: {0}")
  @ValueSource(booleans = {false, true})
  void idleBytesDoNotGrowWithTheWritersAtAnyProcess(boolean filtered) {
    hub.execute(ITEM);
    Scope scope =
        filtered
            ? Scope.builder("all")
                .table("item", t -> t.where(Filter.column("id").atMost(0)))
                .build()
            : ALL;
    URI one = serve(scope);
    URI another =
        serve(SyncEndpoint.builder(hub.newProvider()).scope(scope).authenticator(BY_NAME).build());
    SocketLink link = closeLater(new SocketLink(one));
    SyncOrchestrator orchestrator = calling(link.uri(), "a", member);
    List<Long> bytes = new ArrayList<>();
    int written = 0;

    for (int writers : List.of(10, 200)) {
      for (; written < writers; written++) {
        upload(written + 1);
      }
      link.switchTo(one);
      orchestrator.synchronize(ALL);
      link.switchTo(another);
      orchestrator.synchronize(ALL);
      if (filtered) {
        upload(-written + 10_000); // Another's change, which is nothing to this member.
      }
      long before = link.bytes();
      assertThat(orchestrator.synchronize(ALL).sentRows()).isZero();
      bytes.add(link.bytes() - before);
    }

    assertThat(hub.provider().knowledge(ALL).size()).isGreaterThan(200);
    assertThat(bytes.get(1)).isLessThan(bytes.get(0) + 100);
  }

  @Test
  void idleBytesHardlyGrowWithTheTables() {
    IntStream.range(0, 100)
        .forEach(i -> hub.execute("CREATE TABLE t" + i + " (id {int} PRIMARY KEY)"));
    SocketLink link = closeLater(new SocketLink(serve(ALL)));
    SyncOrchestrator orchestrator = calling(link.uri(), "a", member);
    orchestrator.synchronize(ALL);
    orchestrator.synchronize(ALL);
    long before = link.bytes();

    orchestrator.synchronize(ALL);

    assertThat(link.bytes() - before).isLessThan(700);
  }

  /**
   * Applies one row as the only write of a replica of its own, which is cheaper than making one.
   */
  private void upload(long id) {
    Replica replica = hub.provider().replica();
    ReplicaState state = replica.state(ALL, null);
    TableSchema item = state.schema().tables().get(0);
    Dot dot = new Dot(ReplicaId.random(), 1);
    Knowledge vector = Knowledge.of(dot.replica(), 1);
    Change row =
        new Change(new Version(vector, dot, 0, dot, Version.Kind.WRITE), false, List.of(id, "x"));
    ApplyRequest.Table table =
        new ApplyRequest.Table(
            new TableSelection(item.name(), item.columnNames()),
            item.columns(),
            Share.WHOLE,
            0,
            false,
            ConflictResolver.remoteWins());
    replica.apply(
        new ApplyRequest(
            ALL,
            idOf(hub),
            Side.REMOTE,
            List.of(table),
            ApplyMode.ATOMIC,
            0,
            ApplyRequest.Purpose.CHANGES,
            0,
            null),
        new OneBatch(
            new FeedHeader(
                new Mark(dot.replica(), 1, 1),
                List.of(new FeedHeader.Table(vector, Knowledge.EMPTY, 0, 0, null)),
                1),
            new Batch(List.of(new Batch.Section(0, List.of(row))), 0, null, true)),
        Deadline.NONE);
  }

  private static int requests(SocketLink link, SyncOrchestrator orchestrator) {
    int before = link.requests();
    orchestrator.synchronize(ALL);
    return link.requests() - before;
  }

  private record OneBatch(FeedHeader header, Batch next) implements ChangeFeed {
    @Override
    public void close() {}
  }

  @Test
  void refusalsLeaveTheConnectionFitForTheNextRequest() {
    hub.execute(ITEM);
    SocketLink counted = closeLater(new SocketLink(serve(ALL)));
    SyncOrchestrator sync = calling(counted.uri(), "a", member).withRetries(0);

    for (int i = 0; i < 200; i++) {
      assertThatThrownBy(() -> sync.synchronize(Scope.allTables("unknown")))
          .isInstanceOf(SyncException.class)
          .hasMessageNotContaining("link broke");
    }

    assertThat(counted.connections()).isOne();
  }
}
