package dev.tidemark.http;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.IdentityTakenException;
import dev.tidemark.api.protocol.KeyRange;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.protocol.RowChoice;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.engine.internal.apply.ReissuedTicks;
import dev.tidemark.testkit.TestDatabase;
import java.net.URI;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Whatever one caller says, the others' writes arrive. */
class MadeUpClaimsTest extends Scene {
  private static final long FAR_AHEAD = 1_000_000;

  private SyncEndpoint endpoint;
  private URI uri;
  private TestDatabase liar;
  private HttpSyncProvider liarsWay;
  private SyncOrchestrator honest;

  @BeforeEach
  void syncBoth() {
    hub.execute(ITEM, "INSERT INTO item VALUES (1, 'first')");
    endpoint = endpoint(ALL).build();
    uri = serve(endpoint);
    honest = calling(uri, "honest", member);
    honest.synchronize(ALL);
    member.execute("INSERT INTO item VALUES (2, 'honest')");
    honest.synchronize(ALL);
    liar = newMember();
    liarsWay = client(uri, "liar");
    SyncOrchestrator.between(liar.provider(), liarsWay).synchronize(ALL);
  }

  @Test
  void replicaBelongsToItsCallerUntilTheHostSaysOtherwise() {
    assertThatThrownBy(() -> calling(uri, "liar", member).synchronize(ALL))
        .isInstanceOf(AccessDeniedException.class)
        .hasMessageContaining("another caller");
    assertThatThrownBy(() ->
            liarsWay.replica().read(readingAll(ALL, idOf(member), "ITEM", "ID"), Deadline.NONE))
        .isInstanceOf(AccessDeniedException.class);

    endpoint.assign(idOf(member), "heir");

    assertThat(calling(uri, "heir", member).synchronize(ALL).sentRows()).isZero();
    assertThatThrownBy(() -> honest.synchronize(ALL)).isInstanceOf(AccessDeniedException.class);
  }

  @Test
  void replicaThatTheHubKnowsByAnotherWayCannotBeClaimed() {
    TestDatabase direct = newMember();
    SyncOrchestrator inProcess = SyncOrchestrator.between(direct.provider(), hub.provider());
    inProcess.synchronize(ALL);
    direct.execute("INSERT INTO item VALUES (3, 'direct')");
    inProcess.synchronize(ALL);
    ReplicaId known = idOf(direct);
    direct.execute("INSERT INTO item VALUES (4, 'unsent')");

    assertThatThrownBy(() -> liarsWay.replica().state(ALL, known))
        .isInstanceOf(IdentityTakenException.class);
    assertThat(calling(uri, "direct", direct).synchronize(ALL).conflictCount()).isZero();

    assertThat(idOf(direct)).isNotEqualTo(known);
    assertThatReplicas(hub, direct).haveEqualRows("item");
    assertThat(hub.count("item")).isEqualTo(4);
  }

  @Test
  void madeUpKnowledgeHidesNoWrite() {
    Knowledge claimed =
        Knowledge.of(idOf(member), FAR_AHEAD)
            .with(idOf(hub), FAR_AHEAD)
            .join(ReissuedTicks.of(new Dot(idOf(member), 0), FAR_AHEAD).notes());
    liar.execute("INSERT INTO item VALUES (3, 'liar')");
    lie(
        state ->
            new FeedHeader.Table(
                state.knowledge().join(claimed), claimed, FAR_AHEAD, FAR_AHEAD, null),
        row -> row);
    hub.execute("INSERT INTO item VALUES (4, 'hub')");
    member.execute("INSERT INTO item VALUES (5, 'honest')");

    honest.synchronize(ALL);

    assertThat(hub.count("item")).isEqualTo(5);
    assertThatReplicas(hub, member).haveEqualRows("item");
    assertThat(hub.provider().knowledge(ALL).size()).isEqualTo(3);
    assertThat(hub.provider().replica().state(ALL, null).tables().values())
        .allMatch(table -> table.forgottenTick() == 0);
  }

  @Test
  void madeUpVectorDoesNotSwallowAnEdit() {
    liar.execute("UPDATE item SET v = 'liar' WHERE id = 2");
    lie(state -> state, withVector(vector -> vector.with(idOf(member), FAR_AHEAD)));
    member.execute("UPDATE item SET v = 'meanwhile' WHERE id = 2");

    assertThat(honest.synchronize(ALL).conflictCount()).isOne();
    member.execute("UPDATE item SET v = 'afterwards' WHERE id = 2");
    assertThat(honest.synchronize(ALL).conflictCount()).isZero();
    assertThat(hub.value("SELECT v FROM item WHERE id = 2")).isEqualTo("afterwards");
  }

  @Test
  void rowUnderTicksThatAllKnowStillReachesTheOthers() {
    liar.execute("INSERT INTO item VALUES (3, 'backdated')");
    lie(state -> state, withVector(vector -> Knowledge.of(idOf(hub), 1)));

    honest.synchronize(ALL);

    assertThat(member.count("item")).isEqualTo(3);
  }

  @Test
  void madeUpBaselineIsNotAdopted() {
    Knowledge claimed = Knowledge.of(idOf(member), FAR_AHEAD);
    FeedHeader.Baseline offer =
        new FeedHeader.Baseline(claimed, 1, new RowChoice.InBuckets(1, new BitSet()));
    liar.execute("INSERT INTO item VALUES (3, 'liar')");
    lie(state -> new FeedHeader.Table(state.knowledge(), Knowledge.EMPTY, 0, 0, offer), row -> row);
    member.execute("UPDATE item SET v = 'honest' WHERE id = 1");

    assertThat(honest.synchronize(ALL).conflictCount()).isZero();
    assertThat(hub.value("SELECT v FROM item WHERE id = 1")).isEqualTo("honest");
  }

  @Test
  void madeUpMarkDoesNotMakeTheHubStartAnew() {
    ReplicaId identity = idOf(hub);
    Mark real = liarsWay.replica().state(ALL, null).mark();

    for (Mark madeUp :
        List.of(
            new Mark(identity, real.tick() + 1, real.stamp(), real.signature()),
            new Mark(identity, real.tick(), real.stamp() + 1),
            new Mark(identity, FAR_AHEAD, 0))) {
      assertThatThrownBy(() -> liarsWay.replica().greet(ALL, idOf(liar), madeUp, Deadline.NONE))
          .isInstanceOf(AccessDeniedException.class);
      assertThatThrownBy(() -> liarsWay.replica().confirmHistory(madeUp, null, Deadline.NONE))
          .isInstanceOf(AccessDeniedException.class);
    }
    assertThat(hub.provider().replica().state(ALL, null).mark().replica()).isEqualTo(identity);
  }

  @Test
  void acknowledgementOfTicksToComeIsIgnored() {
    liarsWay.replica().acknowledge(ALL, idOf(liar), List.of(TableName.of("ITEM")), FAR_AHEAD);

    assertThat(
            liarsWay
                .replica()
                .state(ALL, idOf(liar))
                .tables()
                .get(TableName.of("ITEM"))
                .acknowledged())
        .isBetween(1L, FAR_AHEAD - 1);
  }

  @Test
  void rowThatDoesNotFitItsTableIsRefused() {
    liar.execute("INSERT INTO item VALUES (3, 'liar')");

    assertThatThrownBy(
            () -> lie(state -> state, row -> new Change(row.version(), false, List.of(3L))))
        .hasMessageContaining("malformed");
    assertThatThrownBy(() -> lie(state -> state, withVector(vector -> Knowledge.EMPTY)))
        .hasMessageContaining("malformed");
  }

  @Test
  void oneCallerCannotUseUpTheKeys() {
    hub.execute("CREATE TABLE city (id SMALLINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY)");
    endpoint.publishSchema();
    TableName city = TableName.of("CITY");
    long taken = 0;
    for (int i = 0; i < 40; i++) {
      taken +=
          liarsWay
              .replica()
              .reserveKeys(ALL, city, 500, Deadline.NONE)
              .map(KeyRange::count)
              .orElse(0L);
    }

    assertThat(taken).isBetween(500L, 2048L);
    assertThat(client(uri, "honest").replica().reserveKeys(ALL, city, 100, Deadline.NONE))
        .isPresent();
  }

  @Test
  void oneCallerCanBringOnlySoManyReplicasInADay() {
    Replica limited =
        client(
                serve(
                    endpoint(ALL).limits(EndpointLimits.DEFAULT.withNewReplicasPerDay(2)).build()),
                "liar")
            .replica();
    limited.state(ALL, ReplicaId.random());

    assertThatThrownBy(() -> limited.state(ALL, ReplicaId.random()))
        .hasMessageContaining("2 replicas");
    assertThat(limited.state(ALL, idOf(liar)).mark()).isNotNull();
  }

  private void lie(UnaryOperator<FeedHeader.Table> state, UnaryOperator<Change> row) {
    SyncOrchestrator.between(liar.provider(), Tampering.uploading(liarsWay, state, row))
        .withDirection(SyncDirection.UPLOAD)
        .synchronize(ALL);
  }

  private static UnaryOperator<Change> withVector(UnaryOperator<Knowledge> alter) {
    return row ->
        new Change(
            row.version().withVector(alter.apply(row.version().vector())),
            row.deleted(),
            row.values());
  }
}
