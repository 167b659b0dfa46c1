package dev.tidemark.testkit.contract;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncException;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.Capability;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.TestDatabase;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** What every test starts with: an empty hub and an empty member, and short ways to sync them. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
@SuppressWarnings("NullAway.Init") // The suite calls open before each test.
abstract class Topic {
  static final Scope ALL = Scope.allTables("all");
  static final String ITEM = "CREATE TABLE item (id {int} PRIMARY KEY, v {text(200)})";
  static final String ITEMS = "SELECT id, v FROM item ORDER BY id";
  static final String PARENT = "CREATE TABLE parent (id {int} PRIMARY KEY, v {text(40)})";
  static final String CHILD = child("");

  /** Small enough to give every row a batch of its own. */
  static final long ROW_BY_ROW = 1;

  private final Deque<AutoCloseable> resources = new ArrayDeque<>();
  private final Map<List<Object>, SyncProvider> connections = new HashMap<>();
  private final List<TestDatabase> members = new ArrayList<>();
  private ProviderContract suite;
  TestDatabase hub;
  TestDatabase member;

  final void open(ProviderContract suite) {
    this.suite = suite;
    hub = closeLater(suite.hubs().create());
    member = newMember();
  }

  @AfterEach
  final void closeAll() throws Exception {
    if (!resources.isEmpty()) {
      try (AutoCloseable last = resources.removeFirst()) {
        closeAll();
      }
    }
  }

  /** Returns the table {@code child}, whose foreign key to {@code parent} has the given actions. */
  static String child(String actions) {
    return "CREATE TABLE child (id {int} PRIMARY KEY, parent_id {int},"
        + " FOREIGN KEY (parent_id) REFERENCES parent (id) "
        + actions
        + ")";
  }

  static Scope scopeOf(String... tables) {
    return Scope.builder(String.join("-", tables)).tables(tables).build();
  }

  static void insertItems(TestDatabase database, int first, int last) {
    database.fill("INSERT INTO item VALUES (?, ?)", first, last, i -> List.of(i, "item " + i));
  }

  static ReplicaId idOf(TestDatabase database) {
    return database.provider().status().id().orElseThrow();
  }

  final TestDatabase newMember() {
    TestDatabase another = closeLater(suite.members().create());
    members.add(another);
    return another;
  }

  /** Returns the member for the local side, and the hub for the remote side. */
  final TestDatabase at(Side side) {
    return side == Side.LOCAL ? member : hub;
  }

  final void assumeBoth(Capability... capabilities) {
    hub.factory().assume(capabilities);
    member.factory().assume(capabilities);
  }

  final void onBoth(String... statements) {
    hub.execute(statements);
    member.execute(statements);
  }

  /** Runs statements at the hub, and gives every member its tables and rows by a first sync. */
  final void start(String... statements) {
    hub.execute(statements);
    members.forEach(this::sync);
  }

  final synchronized SyncProvider connect(SyncProvider provider, Side side) {
    return connections.computeIfAbsent(
        List.of(provider, side),
        key -> {
          SyncProvider connected = suite.connect(provider, side);
          return connected.equals(provider) ? provider : closeLater(connected);
        });
  }

  final SyncOrchestrator between(TestDatabase local, TestDatabase remote) {
    return SyncOrchestrator.between(
        connect(local.provider(), Side.LOCAL), connect(remote.provider(), Side.REMOTE));
  }

  /** Returns the orchestrator of the member and the hub. */
  final SyncOrchestrator pair() {
    return between(member, hub);
  }

  final FaultyLink linkToHub() {
    return FaultyLink.to(connect(hub.provider(), Side.REMOTE));
  }

  /** Returns the orchestrator of the member and a link to the hub. */
  final SyncOrchestrator over(FaultyLink link) {
    return SyncOrchestrator.between(connect(member.provider(), Side.LOCAL), link);
  }

  final SyncResult sync() {
    return sync(member);
  }

  final SyncResult sync(TestDatabase local) {
    return between(local, hub).synchronize(ALL);
  }

  /** Syncs every member twice, so that each has had the others' changes. Returns the conflicts. */
  final long syncStar() {
    long conflicts = 0;
    for (int round = 0; round < 2; round++) {
      for (TestDatabase each : members) {
        conflicts += sync(each).conflictCount();
      }
    }
    return conflicts;
  }

  /** Asserts that a sync is stopped by a fault of its link. */
  static void assertCut(SyncOrchestrator orchestrator) {
    assertThatThrownBy(() -> orchestrator.synchronize(ALL))
        .isInstanceOf(SyncException.class)
        .hasMessageContaining(FaultyLink.MESSAGE);
  }

  /** Asserts that all replicas are equal, with nothing parked, and stay so through an idle sync. */
  final void assertConverged(String... tables) {
    assertConverged(ALL, tables);
  }

  final void assertConverged(Scope scope, String... tables) {
    List<TestDatabase> replicas = Stream.concat(Stream.of(hub), members.stream()).toList();
    assertThatReplicas(replicas).haveEqualRows(tables);
    for (TestDatabase each : members) {
      assertThat(assertIdle(between(each, hub), scope).parkedRows()).as("parked rows").isZero();
    }
  }

  /** Asserts that one more sync sends nothing, writes nothing and settles nothing. */
  static SyncResult assertIdle(SyncOrchestrator orchestrator, Scope scope) {
    SyncResult again = orchestrator.synchronize(scope);
    assertThat(again.sentRows()).as("rows sent by one more sync: %s", again.tables()).isZero();
    assertThat(again.uploadedRows() + again.downloadedRows() + again.conflictCount())
        .as("rows written and conflicts settled by one more sync: %s", again.tables())
        .isZero();
    return again;
  }

  /** Asserts that a sync is refused, in words that name each of the culprits in any letter case. */
  final ScopeException assertRefused(Scope scope, String... culprits) {
    ScopeException refusal = assertThrows(ScopeException.class, () -> pair().synchronize(scope));
    for (String culprit : culprits) {
      assertThat(refusal.getMessage()).containsIgnoringCase(culprit);
    }
    return refusal;
  }

  private <T extends AutoCloseable> T closeLater(T resource) {
    resources.addLast(resource);
    return resource;
  }
}
