package dev.tidemark.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.Filter;
import dev.tidemark.api.LoggedConflict;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.TooManyFailuresException;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.api.protocol.Unchanged;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.engine.internal.hash.Hashes;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The endpoint decides a filter's parameters. */
class TenantsTest extends Scene {
  private static final String IDS = "SELECT id FROM doc ORDER BY id";
  private static final Scope DOCS =
      Scope.builder("docs")
          .table("doc", t -> t.where(Filter.column("tenant").inParameter("tenant")))
          .build();

  private final AtomicReference<Object> granted = new AtomicReference<>("A");
  private HttpSyncProvider remote;
  private SyncOrchestrator asA;

  @BeforeEach
  void serveTenants() {
    hub.execute(
        "CREATE TABLE doc (id {int} PRIMARY KEY, tenant {text(5)}, v {text(20)} UNIQUE)",
        "INSERT INTO doc VALUES (1, 'A', 'a'), (2, 'B', 'secret'), (3, 'C', 'c')");
    Authenticator tenants =
        _ -> Optional.of(Caller.named("a").withParameter("tenant", granted.get()));
    remote =
        client(
            serve(
                endpoint(DOCS)
                    .authenticator(tenants)
                    .callersChoose("tenant")
                    .onFailure(_ -> {})
                    .build()),
            "a");
    asA = SyncOrchestrator.between(member.provider(), remote);
  }

  @Test
  void callerThatAsksForAnotherTenantGetsItsOwnAndCannotWriteTheOthers() {
    Scope asksForB = DOCS.withParameter("tenant", "B");
    asA.synchronize(asksForB);
    assertThat(member.column(IDS)).containsExactly(1L);
    member.execute(
        "INSERT INTO doc VALUES (2, 'A', 'stolen'), (4, 'B', 'planted'), (5, 'A', 'own')");

    asA.synchronize(asksForB);

    assertThat(hub.column("SELECT v FROM doc ORDER BY id"))
        .containsExactly("a", "secret", "c", "own");
    assertThat(hub.provider().conflictLog().list())
        .extracting(LoggedConflict::kind)
        .containsExactly(ConflictKind.OUTSIDE_FILTER, ConflictKind.OUTSIDE_FILTER);
    assertThat(member.column(IDS)).containsExactly(1L, 5L);
    assertThat(asA.synchronize(asksForB).sentRows()).isZero();
  }

  @Test
  void wideningFetchesOnlyTheSecondTenant() {
    asA.synchronize(Scope.allTables("docs"));
    granted.set(List.of("A", "C"));

    assertThat(asA.synchronize(Scope.allTables("docs")).sentRows()).isOne();
    assertThat(member.column(IDS)).containsExactly(1L, 3L);
  }

  @Test
  void callerChoosesOnlyIfTheHostSaysSo() {
    Scope asksForB = DOCS.withParameter("tenant", "B");

    assertThatThrownBy(() -> calling(serve(DOCS), "a", member).synchronize(asksForB))
        .isInstanceOf(ScopeException.class)
        .hasMessageContainingAll("tenant", "callersChoose");
    calling(serve(DOCS.withParameter("tenant", "C")), "a", member).synchronize(asksForB);
    assertThat(member.column(IDS)).containsExactly(3L);
    calling(serve(endpoint(DOCS).callersChoose("tenant").build()), "a", member)
        .synchronize(asksForB);
    assertThat(member.column(IDS)).containsExactly(2L);
  }

  @Test
  void askingForEveryRowGivesTheTenantsOwn() {
    asA.synchronize(DOCS);
    ReadRequest everything = readingAll(Scope.allTables("docs"), idOf(member), "DOC", "ID", "V");

    try (ChangeFeed feed = remote.replica().read(everything, Deadline.NONE)) {
      assertThat(feed.next().sections())
          .flatExtracting(Batch.Section::changes)
          .extracting(Change::values)
          .containsExactly(List.of(1L, "a"));
    }
  }

  @Test
  void rightGuessAtAHiddenValueIsAnsweredLikeAWrongOne() {
    asA.synchronize(DOCS);
    member.execute("INSERT INTO doc VALUES (2, 'A', 'guess')");

    for (String guess : List.of("secret", "wrong")) {
      SyncProvider guessing =
          Tampering.uploading(
              remote,
              state -> state,
              row ->
                  new Change(
                      row.version(),
                      false,
                      List.of(2L, "A", new Unchanged(Hashes.ofValue(guess)))));
      assertThatThrownBy(
              () -> SyncOrchestrator.between(member.provider(), guessing).synchronize(DOCS))
          .hasMessageContaining("only whole rows");
    }
  }

  @Test
  void failureNamesTheCallersRowAndNotTheReason() {
    asA.synchronize(DOCS);
    member.execute("INSERT INTO doc VALUES (4, 'A', 'secret')");

    assertThatThrownBy(() -> asA.withFailureLimit(0).synchronize(DOCS))
        .isInstanceOf(TooManyFailuresException.class)
        .hasMessageContainingAll("DOC", "ID=4")
        .hasMessageNotContainingAny("ID=2", "secret");
  }

  @Test
  void filteringEndpointCannotBeTheLocalSide() {
    assertThatThrownBy(() ->
            SyncOrchestrator.between(remote, member.provider())
                .synchronize(Scope.allTables("docs")))
        .isInstanceOf(ScopeException.class)
        .hasMessageContaining("Swap");
  }
}
