package dev.tidemark.http;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.Side;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.api.protocol.TableSelection;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.h2.H2SyncProvider;
import dev.tidemark.testkit.DatabaseFactory;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.h2.H2Databases;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/**
 * A hub and a member, and short ways to serve the one to the other. All is closed after the test.
 */
@Timeout(value = 2, unit = TimeUnit.MINUTES)
abstract class Scene {
  static final String ITEM = "CREATE TABLE item (id {int} PRIMARY KEY, v {text(400)})";
  static final String ITEMS = "SELECT id, v FROM item ORDER BY id";
  static final Scope ALL = Scope.allTables("all");
  static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  /** A token is its caller's name. */
  static final Authenticator BY_NAME = credentials -> credentials.bearerToken().map(Caller::named);

  private final Deque<AutoCloseable> resources = new ArrayDeque<>();
  TestDatabase hub;
  TestDatabase member;

  DatabaseFactory hubs() {
    return new H2Databases(H2SyncProvider::of);
  }

  DatabaseFactory members() {
    return new H2Databases(H2SyncProvider::of);
  }

  @BeforeEach
  final void createDatabases() {
    hub = closeLater(hubs().create());
    member = newMember();
  }

  @AfterEach
  final void closeAll() throws Exception {
    while (!resources.isEmpty()) {
      resources.pop().close();
    }
  }

  final <T extends AutoCloseable> T closeLater(T resource) {
    resources.push(resource);
    return resource;
  }

  final TestDatabase newMember() {
    return closeLater(members().create());
  }

  final TestDatabase at(Side side) {
    return side == Side.LOCAL ? member : hub;
  }

  final SyncEndpoint.Builder endpoint(Scope scope) {
    return SyncEndpoint.builder(hub.provider()).scope(scope).authenticator(BY_NAME);
  }

  final URI serve(SyncEndpoint endpoint) {
    return closeLater(SyncServer.start(endpoint, ANY_PORT)).uri();
  }

  final URI serve(Scope scope) {
    return serve(endpoint(scope).build());
  }

  final HttpSyncProvider client(URI uri, String caller) {
    return closeLater(HttpSyncProvider.builder(uri).bearerToken(caller).build());
  }

  final SyncOrchestrator calling(URI uri, String caller, TestDatabase local) {
    return SyncOrchestrator.between(local.provider(), client(uri, caller));
  }

  /** Inserts rows of about 200 bytes that do not compress. */
  static void insertItems(TestDatabase database, int first, int last) {
    database.fill("INSERT INTO item VALUES (?, ?)", first, last, id -> List.of(id, noise(id, 150)));
  }

  static String noise(long seed, int bytes) {
    byte[] random = new byte[bytes];
    new Random(seed).nextBytes(random);
    return Base64.getEncoder().encodeToString(random);
  }

  /** Returns what asks for all of a table, as a caller that does not keep to the plan would. */
  static ReadRequest readingAll(Scope scope, ReplicaId receiver, String table, String... columns) {
    return new ReadRequest(
        scope,
        receiver,
        List.of(
            new ReadRequest.Table(
                new TableSelection(TableName.of(table), List.of(columns)),
                ReadRequest.Wanted.EVERY_ROW,
                0,
                Knowledge.EMPTY,
                null,
                null)),
        null,
        1 << 16,
        true,
        false);
  }

  static ReplicaId idOf(TestDatabase database) {
    return database.provider().replica().identity().orElseThrow();
  }
}
