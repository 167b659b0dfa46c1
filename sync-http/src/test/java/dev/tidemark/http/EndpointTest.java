package dev.tidemark.http;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.ConflictResolver;
import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.RowDifference;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.Side;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.SyncResult;
import dev.tidemark.api.TableStatus;
import dev.tidemark.api.protocol.Additions;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.engine.snapshot.SnapshotWriter;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.SqlFailure;
import dev.tidemark.testkit.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The endpoint decides who syncs what, and which way. */
class EndpointTest extends Scene {
  private static final Scope ITEMS_ONLY = Scope.builder("shop").tables("item").build();

  @BeforeEach
  void fillHub() {
    hub.execute(ITEM, "INSERT INTO item VALUES (1, 'hub')");
  }

  @Test
  void syncsBothWaysWithASharedToken() {
    SyncEndpoint endpoint =
        SyncEndpoint.builder(hub.provider())
            .scope(ITEMS_ONLY)
            .authenticator(Authenticator.bearerToken("s3cret"))
            .build();
    try (SyncServer server = SyncServer.start(endpoint, ANY_PORT);
        SyncProvider remote =
            HttpSyncProvider.builder(server.uri()).bearerToken("s3cret").build()) {
      SyncOrchestrator orchestrator = SyncOrchestrator.between(member.provider(), remote);
      assertThat(orchestrator.synchronize(ITEMS_ONLY).downloadedRows()).isOne();
      member.execute("INSERT INTO item VALUES (2, 'member')");
      assertThat(orchestrator.synchronize(ITEMS_ONLY).uploadedRows()).isOne();
      assertThat(remote.knowledge(ITEMS_ONLY)).isEqualTo(hub.provider().knowledge(ITEMS_ONLY));

      assertThatThrownBy(() -> calling(server.uri(), "guess", member).synchronize(ITEMS_ONLY))
          .isInstanceOf(AccessDeniedException.class)
          .hasMessageContaining("401")
          .hasMessageNotContaining("guess");
    }
    assertThatReplicas(hub, member).haveEqualRows("item");
  }

  @Test
  void cannotBeBuiltWithoutAnAuthenticatorOrWithAScopeThatCannotSync() {
    assertThatThrownBy(() -> SyncEndpoint.builder(hub.provider()).scope(ALL).build())
        .isInstanceOf(InvalidSettingException.class)
        .hasMessageContaining("authenticator");
    assertThatThrownBy(() -> endpoint(Scope.builder("s").tables("itme").build()).build())
        .isInstanceOf(ScopeException.class)
        .hasMessageContaining("itme");
    assertThatThrownBy(
            () -> endpoint(ALL).conflictResolver("itme", ConflictResolver.localWins()).build())
        .hasMessageContaining("itme");
    assertThatThrownBy(() -> Authenticator.bearerToken(""))
        .isInstanceOf(InvalidSettingException.class);
  }

  @Test
  void callerSeesOnlyItsScopes() {
    URI uri =
        serve(
            endpoint(ALL)
                .scope(ITEMS_ONLY)
                .authenticator(credentials -> Optional.of(Caller.named("a").withScopes("shop")))
                .build());

    assertThatThrownBy(() -> calling(uri, "a", member).synchronize(ALL))
        .isInstanceOf(AccessDeniedException.class)
        .hasMessageContaining("It serves [shop]");
    assertThat(calling(uri, "a", member).synchronize(ITEMS_ONLY).downloadedRows()).isOne();
  }

  @Test
  void tablesAndColumnsAreTheEndpointsWhateverTheCallerLists() {
    hub.execute(
        "ALTER TABLE item ADD cost {int}",
        "CREATE TABLE note (id {int} PRIMARY KEY)",
        "CREATE TABLE salary (id {int} PRIMARY KEY)",
        "INSERT INTO note VALUES (1)");
    Scope shop =
        Scope.builder("shop").table("item", t -> t.excludeColumns("cost")).tables("note").build();
    URI uri = serve(shop);

    for (Scope asked : List.of(shop, Scope.allTables("shop"), ITEMS_ONLY)) {
      TestDatabase another = newMember();
      assertThat(calling(uri, "a", another).synchronize(asked).downloadedRows()).isEqualTo(2);
      assertThat(another.rows("SELECT * FROM item")).containsExactly(List.of(1L, "hub"));
      assertThatThrownBy(() -> another.count("salary")).isInstanceOf(SqlFailure.class);
    }
    Replica remote = client(uri, "a").replica();
    ReplicaId id = ReplicaId.random();
    assertThatThrownBy(() -> remote.read(readingAll(shop, id, "SALARY", "ID"), Deadline.NONE))
        .isInstanceOf(AccessDeniedException.class);
    assertThatThrownBy(() -> remote.read(readingAll(shop, id, "ITEM", "ID", "COST"), Deadline.NONE))
        .isInstanceOf(AccessDeniedException.class);
  }

  @Test
  void wishesThatTheEndpointWouldOverruleInSilenceAreRefused() {
    Scope shouting =
        Scope.builder("shop")
            .table("item", t -> t.direction(SyncDirection.DOWNLOAD).transform("v", v -> v + "!"))
            .build();
    SyncOrchestrator orchestrator = calling(serve(shouting), "a", member);
    Scope asked =
        Scope.builder("shop")
            .table("item", t -> t.direction(SyncDirection.UPLOAD).excludeColumns("v"))
            .build();

    assertThatThrownBy(() -> orchestrator.synchronize(asked))
        .isInstanceOf(ScopeException.class)
        .hasMessageContainingAll("DOWNLOAD only", "columns [V]", "transform of column v");
    orchestrator.synchronize(shouting);
    assertThat(member.value("SELECT v FROM item")).isEqualTo("hub!");
  }

  @Test
  void eitherEndMayGiveTheLocalNames() {
    Scope mapped =
        Scope.builder("shop")
            .table("item", t -> t.localName("thing").localColumn("v", "w"))
            .build();
    TestDatabase second = newMember();

    calling(serve(mapped), "a", member).synchronize(Scope.allTables("shop"));
    calling(serve(ITEMS_ONLY), "b", second).synchronize(mapped);

    assertThat(List.of(member, second))
        .allMatch(each -> each.value("SELECT w FROM thing").equals("hub"));
  }

  @Test
  void directionsBindACallerThatDoesNotKnowThem() {
    hub.execute("CREATE TABLE reading (id {int} PRIMARY KEY)", "INSERT INTO reading VALUES (1)");
    Scope oneWay =
        Scope.builder("all")
            .table("item", t -> t.direction(SyncDirection.DOWNLOAD))
            .table("reading", t -> t.direction(SyncDirection.UPLOAD))
            .build();
    member.execute("CREATE TABLE reading (id {int} PRIMARY KEY)", "INSERT INTO reading VALUES (2)");
    HttpSyncProvider remote = client(serve(oneWay), "a");
    SyncOrchestrator orchestrator = SyncOrchestrator.between(member.provider(), remote);
    orchestrator.synchronize(ALL);
    member.execute("INSERT INTO item VALUES (2, 'member')");

    orchestrator.synchronize(ALL);

    assertThat(hub.count("item")).isOne();
    assertThat(hub.column("SELECT id FROM reading")).containsExactlyInAnyOrder(1L, 2L);
    assertThat(member.column("SELECT id FROM reading")).containsExactly(2L);
    assertThat(orchestrator.verify(ALL).differences())
        .extracting(RowDifference::table)
        .containsExactly("ITEM");
    assertThatThrownBy(() ->
            remote.replica().read(readingAll(ALL, idOf(member), "READING", "ID"), Deadline.NONE))
        .isInstanceOf(AccessDeniedException.class);
    assertThatThrownBy(() ->
            SyncOrchestrator.between(member.provider(), Tampering.deafToTerms(remote))
                .synchronize(ALL))
        .isInstanceOf(AccessDeniedException.class)
        .hasMessageContaining("may not upload table ITEM");
  }

  @Test
  void readOnlyCallerNeitherUploadsNorRepairs() {
    URI uri =
        serve(
            endpoint(ALL)
                .authenticator(
                    _ -> Optional.of(Caller.named("a").withDirection(SyncDirection.DOWNLOAD)))
                .build());
    SyncOrchestrator orchestrator = calling(uri, "a", member);
    orchestrator.synchronize(ALL);
    member.execute("INSERT INTO item VALUES (2, 'member')");
    assertThat(orchestrator.synchronize(ALL).uploadedRows()).isZero();
    Runnable enable = member.factory().disableTriggers(member, "item");
    member.execute("UPDATE item SET v = 'damaged' WHERE id = 1");
    enable.run();

    assertThatThrownBy(() -> orchestrator.repair(ALL, Side.REMOTE))
        .isInstanceOf(AccessDeniedException.class);
    assertThat(hub.rows(ITEMS)).containsExactly(List.of(1L, "hub"));
  }

  @Test
  void uploadsAreSettledByTheEndpointsResolver() {
    URI uri = serve(endpoint(ALL).conflictResolver("item", ConflictResolver.localWins()).build());
    SyncOrchestrator orchestrator =
        calling(uri, "a", member).withConflictResolver(ConflictResolver.remoteWins());
    orchestrator.synchronize(ALL);
    hub.execute("UPDATE item SET v = 'hub again'");
    member.execute("UPDATE item SET v = 'member'");

    assertThat(orchestrator.synchronize(ALL).conflictCount()).isOne();
    assertThat(hub.value("SELECT v FROM item")).isEqualTo("member");
  }

  @Test
  void schemaDoesNotFlowUp() {
    member.execute("CREATE TABLE item (id {int} PRIMARY KEY, v {text(400)}, own {int})");
    member.execute("CREATE TABLE extra (id {int} PRIMARY KEY)");
    HttpSyncProvider remote = client(serve(ALL), "a");

    SyncResult result = SyncOrchestrator.between(member.provider(), remote).synchronize(ALL);

    assertThat(result.leftOut()).singleElement().asString().contains("OWN");
    List<TableSchema> tables = member.provider().replica().state(ALL, null).schema().tables();
    assertThatThrownBy(
            () -> remote.replica().prepare(ALL, new Additions(tables, Map.of()), Deadline.NONE))
        .isInstanceOf(AccessDeniedException.class);
    assertThatThrownBy(() -> remote.replica().renewIdentity(Deadline.NONE))
        .isInstanceOf(AccessDeniedException.class);
    assertThatThrownBy(() -> hub.count("extra")).isInstanceOf(SqlFailure.class);
    assertThat(hub.rows("SELECT * FROM item")).containsExactly(List.of(1L, "hub"));
  }

  @Test
  void additionsAreHeldBackByEveryProcessUntilTheHostPublishesThem() {
    SyncEndpoint first = endpoint(ALL).build();
    calling(serve(first), "a", member).synchronize(ALL);
    hub.execute(
        "ALTER TABLE item ADD note {text(20)}",
        "UPDATE item SET note = 'later'",
        "CREATE TABLE added (id {int} PRIMARY KEY)",
        "INSERT INTO added VALUES (1)",
        "CREATE TABLE keyless (id {int})");
    SyncEndpoint restarted =
        SyncEndpoint.builder(hub.newProvider()).scope(ALL).authenticator(BY_NAME).build();
    SyncOrchestrator orchestrator = calling(serve(restarted), "a", member);
    orchestrator.synchronize(ALL);
    member.execute("UPDATE item SET v = 'member'");

    assertThat(orchestrator.synchronize(ALL).uploadedRows()).isOne();
    assertThat(member.rows("SELECT * FROM item")).containsExactly(List.of(1L, "member"));
    assertThatThrownBy(() -> member.count("added")).isInstanceOf(SqlFailure.class);

    hub.execute("DROP TABLE keyless");
    first.publishSchema();
    orchestrator.synchronize(ALL);

    assertThat(member.rows("SELECT * FROM item")).containsExactly(List.of(1L, "member", "later"));
    assertThatReplicas(hub, member).haveEqualRows("item", "added");
  }

  @Test
  void callersOwnTablesAreNeitherTrackedNorInTheWay() {
    member.execute(
        "CREATE TABLE app_log (line {text(99)})", "CREATE TABLE own (id {int} PRIMARY KEY)");

    assertThat(calling(serve(ALL), "a", member).synchronize(ALL).downloadedRows()).isOne();
    assertThat(member.provider().status().tables())
        .extracting(TableStatus::table)
        .containsExactly("ITEM");
  }

  @Test
  void tableIsNotTakenForItsNamesakeInAnotherSchema() {
    hub.execute("CREATE SCHEMA sales", "CREATE TABLE sales.note (id {int} PRIMARY KEY)");
    SyncEndpoint endpoint = endpoint(ALL).build();
    SyncOrchestrator orchestrator = calling(serve(endpoint), "a", member);
    orchestrator.synchronize(ALL);
    hub.execute("CREATE TABLE note (id {int} PRIMARY KEY)", "INSERT INTO note VALUES (1)");
    endpoint.publishSchema();

    orchestrator.synchronize(ALL);

    assertThat(List.of(member.count("note"), member.count("sales.note"))).containsExactly(1L, 0L);
  }

  @ParameterizedTest(name = "at the member first: {0}")
  @ValueSource(booleans = {false, true})
  void renamedColumnStopsSyncsUntilItIsPublishedAndLosesNoWrite(boolean memberFirst) {
    String rename = "ALTER TABLE item RENAME COLUMN v TO w";
    SyncOrchestrator before = calling(serve(ALL), "a", member);
    before.synchronize(ALL);
    member.execute("UPDATE item SET v = 'member'");
    hub.execute(rename);
    member.execute(memberFirst ? List.of(rename) : List.of());
    SyncEndpoint restarted =
        endpoint(ALL).conflictResolver("item", ConflictResolver.remoteWins()).build();
    SyncOrchestrator after = calling(serve(restarted), "a", member);

    for (SyncOrchestrator orchestrator : List.of(before, after)) {
      assertThatThrownBy(() -> orchestrator.synchronize(ALL))
          .isInstanceOf(ScopeException.class)
          .hasMessageContainingAll("[V]", "renamed", "publishSchema");
    }
    restarted.publishSchema();
    member.execute(memberFirst ? List.of() : List.of(rename));
    after.synchronize(ALL);
    before.synchronize(ALL);

    assertThat(hub.value("SELECT w FROM item")).isEqualTo("member");
    assertThatReplicas(hub, member).haveEqualRows("item");
  }

  @Test
  void columnAddedAfterAnotherWasDroppedIsOnlyHeldBack() {
    SyncOrchestrator orchestrator = calling(serve(ALL), "a", member);
    orchestrator.synchronize(ALL);
    hub.execute("ALTER TABLE item DROP COLUMN v");
    orchestrator.synchronize(ALL);
    hub.execute("ALTER TABLE item ADD cost {int}", "INSERT INTO item VALUES (2, 7)");

    assertThat(orchestrator.synchronize(ALL).downloadedRows()).isOne();
    assertThatThrownBy(() -> member.value("SELECT cost FROM item")).isInstanceOf(SqlFailure.class);
  }

  @Test
  void hubCanBeTheLocalSideOfAScopeThatSyncsWhole() {
    SyncOrchestrator orchestrator =
        SyncOrchestrator.between(client(serve(ALL), "a"), member.provider());
    orchestrator.synchronize(ALL);
    member.execute("INSERT INTO item VALUES (2, 'member')");

    orchestrator.synchronize(ALL);

    assertThat(hub.count("item")).isEqualTo(2);
    assertThatReplicas(hub, member).haveEqualRows("item");
  }

  @Test
  void servesTheFilesOfOneFolder(@TempDir Path root) throws IOException {
    Path folder = Files.createDirectory(root.resolve("a"));
    SnapshotWriter.of(hub.provider(), ALL).writeTo(folder);
    Files.writeString(root.resolve("secret"), "no");
    URI uri =
        serve(endpoint(ALL).files("all", (caller, scope) -> root.resolve(caller.name())).build());
    ByteArrayOutputStream copy = new ByteArrayOutputStream();

    assertThat(client(uri, "a").fetch(ALL, "manifest", copy, Deadline.NONE)).isTrue();
    assertThat(client(uri, "b").fetch(ALL, "manifest", copy, Deadline.NONE)).isFalse();
    assertThatThrownBy(() -> client(uri, "a").fetch(ALL, "../secret", copy, Deadline.NONE))
        .isInstanceOf(StoreException.class);
    assertThat(folder.resolve("manifest")).hasBinaryContent(copy.toByteArray());
  }

  @Test
  void databasesOwnWordsGoToTheHostAlone() {
    List<RuntimeException> heard = new CopyOnWriteArrayList<>();
    FaultyLink failing = FaultyLink.to(hub.provider());
    URI uri =
        serve(
            SyncEndpoint.builder(failing)
                .scope(ALL)
                .authenticator(BY_NAME)
                .onFailure(heard::add)
                .build());
    StoreException failure =
        new StoreException("Could not read table ITEM: bad value 'private'", null, false);
    failing.before(
        FaultyLink.Call.READ,
        () -> {
          throw failure;
        });

    assertThatThrownBy(() -> calling(uri, "a", member).synchronize(ALL))
        .isInstanceOf(StoreException.class)
        .hasMessageContaining("Could not read table ITEM")
        .hasMessageNotContaining("private");
    assertThat(heard).containsExactly(failure);
  }
}
