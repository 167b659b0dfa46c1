package dev.tidemark.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Filter;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncResult;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.engine.snapshot.SnapshotWriter;
import dev.tidemark.engine.snapshot.SyncSnapshot;
import dev.tidemark.h2.H2SyncProvider;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.h2.H2Databases;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotOverHttpTest {
  private static final Scope SERVED =
      Scope.builder("s")
          .table("doc", t -> t.where(Filter.column("tenant").equalToParameter("tenant")))
          .table("report", t -> t.direction(SyncDirection.UPLOAD))
          .build();
  private static final Scope ASKED = Scope.builder("s").tables("doc").build();

  private final TestDatabase hub = new H2Databases(H2SyncProvider::of).create();
  private final TestDatabase member = hub.factory().create();
  private SyncEndpoint endpoint;
  private SyncServer server;
  private HttpSyncProvider remote;

  @TempDir Path folder;

  @BeforeEach
  void serve() {
    hub.execute(
        "CREATE TABLE doc (id INT PRIMARY KEY, tenant INT)",
        "CREATE TABLE report (id INT PRIMARY KEY)",
        "INSERT INTO report VALUES (1)");
    hub.fill("INSERT INTO doc VALUES (?, ?)", 1, 400, id -> List.of(id, id % 2));
    endpoint =
        SyncEndpoint.builder(hub.provider())
            .scope(SERVED)
            .authenticator(
                Authenticator.bearerTokens(
                    Map.of("one", Caller.named("one").withParameter("tenant", 1))))
            .files("s", (caller, scope) -> folderOf(scope))
            .build();
    server = SyncServer.start(endpoint, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    remote = HttpSyncProvider.builder(server.uri()).bearerToken("one").build();
  }

  @AfterEach
  void close() {
    remote.close();
    server.close();
    member.close();
    hub.close();
  }

  private Path folderOf(Scope scope) {
    return folder.resolve("tenant-" + scope.parameters().get("tenant"));
  }

  private void write(int tenant) {
    Scope scope = endpoint.publishedScope("s").withParameter("tenant", tenant);
    SnapshotWriter.of(hub.provider(), scope).withFileBytes(500).writeTo(folderOf(scope));
  }

  @Test
  void callerFillsFromItsOwnSnapshotAndGetsNothingTwice() {
    write(0);
    write(1);

    try (SyncSnapshot snapshot = HttpSnapshots.open(remote, ASKED)) {
      assertThat(snapshot.fill(member.provider(), ASKED).downloadedRows()).isEqualTo(200);
    }

    assertThat(member.column("SELECT DISTINCT tenant FROM doc")).containsExactly(1L);
    hub.execute("DELETE FROM doc WHERE id = 1");
    member.execute("INSERT INTO doc VALUES (401, 1)");
    assertCatchesUpWith(2);
  }

  @Test
  void callerGetsNoOtherTenantsSnapshotAndAStrangerNone() {
    write(0);

    try (SyncSnapshot other = HttpSnapshots.open(remote, SERVED.withParameter("tenant", 0));
        HttpSyncProvider stranger =
            HttpSyncProvider.builder(server.uri()).bearerToken("x").build();
        SyncSnapshot refused = HttpSnapshots.open(stranger, ASKED)) {
      assertThatThrownBy(other::info).hasMessageContaining("No snapshot is there");
      assertThatThrownBy(refused::info).isInstanceOf(AccessDeniedException.class);
    }
  }

  @Test
  void snapshotThatHoldsMoreThanTheCallerIsServedIsRefusedWithItsFiles() throws IOException {
    Scope own = SERVED.withParameter("tenant", 1);
    Scope withReports =
        Scope.builder("s")
            .table("doc", t -> t.where(Filter.column("tenant").equalToParameter("tenant")))
            .tables("report")
            .build();
    for (Scope more :
        List.of(SERVED.withParameter("tenant", 0), ASKED, withReports.withParameter("tenant", 1))) {
      assertRefused(more, folderOf(own));
    }
    hub.execute("ALTER TABLE doc ADD secret INT DEFAULT 1");
    assertRefused(own, folderOf(own));

    write(1);
    try (SyncSnapshot snapshot = HttpSnapshots.open(remote, ASKED)) {
      snapshot.fill(member.provider(), ASKED);
    }
    assertThat(member.query("SELECT * FROM doc").getFirst().columns())
        .containsExactly("ID", "TENANT");
  }

  private void assertRefused(Scope scope, Path served) throws IOException {
    SnapshotWriter.of(hub.provider(), scope).rewrite(served);
    try (Stream<Path> files = Files.list(served)) {
      for (Path file : files.toList()) {
        String name = file.getFileName().toString();
        assertThatThrownBy(
                () -> remote.fetch(ASKED, name, OutputStream.nullOutputStream(), Deadline.NONE))
            .isInstanceOf(AccessDeniedException.class);
      }
    }
  }

  @Test
  void fileOfSeveralFramesArrivesWhole() {
    byte[] picture = new byte[600_000];
    new Random(1).nextBytes(picture);
    hub.execute("ALTER TABLE doc ADD picture BLOB");
    hub.update("UPDATE doc SET picture = ? WHERE id = 1", (Object) picture);
    endpoint.publishSchema();
    write(1);

    try (SyncSnapshot snapshot = HttpSnapshots.open(remote, ASKED)) {
      snapshot.fill(member.provider(), ASKED);
    }

    assertThat(member.value("SELECT picture FROM doc WHERE id = 1")).isEqualTo(picture);
  }

  @Test
  void folderThatClimbsIsRefused() {
    write(1);
    folder = folder.resolve("tenant-1").resolve("..");

    assertThatThrownBy(HttpSnapshots.open(remote, ASKED)::info).hasMessageContaining("has .. in");
  }

  @Test
  void snapshotCanBeWrittenFromAnEndpoint() {
    SnapshotWriter writer = SnapshotWriter.of(remote, ASKED);
    assertThat(writer.writeTo(folder).writtenRows()).isEqualTo(200);
    hub.execute("UPDATE doc SET tenant = 0 WHERE id = 1");
    assertThat(writer.writeTo(folder).writtenRows()).isOne();

    try (SyncSnapshot snapshot = SyncSnapshot.in(folder)) {
      assertThat(snapshot.fill(member.provider(), ASKED).downloadedRows()).isEqualTo(199);
    }
    assertCatchesUpWith(0);
  }

  private void assertCatchesUpWith(int rows) {
    SyncResult result = SyncOrchestrator.between(member.provider(), remote).synchronize(ASKED);
    assertThat(result.sentRows()).isEqualTo(rows);
    assertThat(member.rows("SELECT * FROM doc ORDER BY id"))
        .isEqualTo(hub.rows("SELECT * FROM doc WHERE tenant = 1 ORDER BY id"));
  }
}
