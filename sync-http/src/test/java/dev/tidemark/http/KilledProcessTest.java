package dev.tidemark.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.engine.internal.staging.Spool;
import dev.tidemark.h2.H2SyncProvider;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The receiver of an atomic pass is killed half way through, and its successor gets only the rest.
 */
class KilledProcessTest extends Scene {
  private static final int ROWS = 4000;
  private static final long PAYLOAD = ROWS * 200L;
  private static final long BATCH_BYTES = 10_600;

  @TempDir Path folder;

  @Test
  void member() throws Exception {
    hub.execute(ITEM);
    SocketLink link = closeLater(new SocketLink(serve(ALL)));
    try (SyncProvider local = H2SyncProvider.open(url())) {
      sync(local, link.uri());
    }
    insertItems(hub, 1, ROWS);
    CountDownLatch stalled = link.down.stallAfter(PAYLOAD * 3 / 4);
    Process process = start("sync", link.uri().toString());
    stalled.await();
    // Its database is its own, so it says when the spool has reached it.
    assertThat(process.inputReader().readLine()).isEqualTo("spooled");
    process.destroyForcibly().waitFor();

    try (SyncProvider local = H2SyncProvider.open(url())) {
      assertThat(sync(local, link.uri()).downloadedRows()).isEqualTo(ROWS);
    }
    assertThat(link.down.bytes.get()).isBetween(PAYLOAD, PAYLOAD * 14 / 10);
  }

  @Test
  void hub() throws Exception {
    try (Connection connection = DriverManager.getConnection(url());
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE item (id INT PRIMARY KEY, v VARCHAR(400))");
    }
    Process process = start("serve");
    SocketLink link = closeLater(new SocketLink(URI.create(process.inputReader().readLine())));
    sync(member.provider(), link.uri());
    insertItems(member, 1, ROWS);
    CountDownLatch stalled = link.up.stallAfter(PAYLOAD * 3 / 4);
    SyncOrchestrator patient =
        calling(link.uri(), "a", member).withBatchBytes(BATCH_BYTES).withRetries(100);
    CompletableFuture<SyncResult> sync =
        CompletableFuture.supplyAsync(() -> patient.synchronize(ALL));
    stalled.await();

    process.destroyForcibly().waitFor();
    SyncProvider successor = closeLater(H2SyncProvider.open(url()));
    link.switchTo(serve(SyncEndpoint.builder(successor).scope(ALL).authenticator(BY_NAME).build()));

    assertThat(sync.join().uploadedRows()).isEqualTo(ROWS);
    assertThat(link.up.bytes.get()).isBetween(PAYLOAD, PAYLOAD * 14 / 10);
    assertThat(patient.verify(ALL).differingRows()).isZero();
  }

  // By default H2 writes a commit to its file half a second later, and the test kills at once.
  private String url() {
    return "jdbc:h2:" + folder.resolve("db") + ";WRITE_DELAY=0";
  }

  private Process start(String... command) throws IOException {
    List<String> line = new ArrayList<>();
    line.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    line.addAll(List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")));
    line.addAll(List.of(Victim.class.getName(), url()));
    line.addAll(List.of(command));
    Process process =
        new ProcessBuilder(line).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    closeLater(process::destroyForcibly);
    return process;
  }

  private static SyncResult sync(SyncProvider local, URI uri) {
    try (SyncProvider remote = HttpSyncProvider.builder(uri).bearerToken("a").build()) {
      return SyncOrchestrator.between(local, remote).withBatchBytes(BATCH_BYTES).synchronize(ALL);
    }
  }

  /** Runs until it is killed, or its parent ends. */
  public static final class Victim {
    private Victim() {}

    public static void main(String[] args) throws Exception {
      SyncProvider database = H2SyncProvider.open(args[0]);
      if (args[1].equals("serve")) {
        SyncEndpoint endpoint =
            SyncEndpoint.builder(database).scope(ALL).authenticator(BY_NAME).build();
        System.out.println(SyncServer.start(endpoint, ANY_PORT).uri());
      } else {
        URI uri = URI.create(args[2]);
        ReplicaId hub =
            HttpSyncProvider.builder(uri)
                .bearerToken("a")
                .build()
                .replica()
                .state(ALL, null)
                .mark()
                .replica();
        Future<?> sync = CompletableFuture.runAsync(() -> sync(database, uri));
        Spool spool = new Spool(database.replica().shelf().orElseThrow(), "all", hub);
        for (int before = -1, now = 0;
            !sync.isDone() && (now == 0 || now > before);
            now = spool.saved().size()) {
          before = now;
          Thread.sleep(1500);
        }
        System.out.println("spooled");
      }
      System.exit(System.in.read());
    }
  }
}
