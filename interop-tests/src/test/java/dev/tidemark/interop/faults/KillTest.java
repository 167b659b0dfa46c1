package dev.tidemark.interop.faults;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.postgres.PostgresServer;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills an H2 member, an SQLite member, the hub's process and its PostgreSQL in turn, while all
 * write and sync. The H2 member syncs over HTTP. The other uses JDBC, and so dies holding the hub's
 * lock itself. After each kill a member must sync again, and at the end every write is accounted
 * for.
 */
@Tag("long")
class KillTest {
  private static final int KILLS = Integer.getInteger("tidemark.kills", 200);

  private final Map<Kind, String> urls = new EnumMap<>(Kind.class);
  @TempDir Path folder;

  @Test
  void noKeptWriteIsLostAndNoLockOutlivesItsOwner() throws Exception {
    // On a busy machine, a limit ends the kills early and still leads to the audit.
    Instant end =
        Instant.now().plusSeconds(Integer.getInteger("tidemark.seconds", Integer.MAX_VALUE));
    int kill = 0;
    int duringASync = 0;
    List<Write> attempts;
    try (PostgresServer postgres = PostgresServer.startCluster(false)) {
      createDatabases(postgres);
      String endpoint = freeAddress();
      String jars = classPathOfJars();
      try (NodeProcess hub = node(jars, Kind.POSTGRES, endpoint);
          NodeProcess h2 = node(jars, Kind.H2, endpoint);
          NodeProcess sqlite = node(jars, Kind.SQLITE, urls.get(Kind.POSTGRES))) {
        start(hub, List.of(h2, sqlite));
        for (; kill < KILLS && Instant.now().isBefore(end); kill++) {
          // In turn: H2, SQLite, the hub under H2's call, and PostgreSQL under either's.
          NodeProcess member = kill % 4 == 1 || kill % 8 == 7 ? sqlite : h2;
          if (kill % 4 == 3) {
            // A process that finds no database at its start gives up.
            List.of(hub, sqlite).forEach(NodeProcess::awaitStart);
          }
          awaitSomePointOfASync(member);
          duringASync += member.isSyncing() ? 1 : 0;
          if (kill % 4 == 3) {
            postgres.killAndRestart();
          } else {
            NodeProcess victim = kill % 4 == 2 ? hub : member;
            victim.kill();
            victim.start();
          }
        }
        for (NodeProcess member : List.of(h2, sqlite)) {
          awaitSomePointOfASync(member);
        }
        h2.kill();
        attempts = h2.attempts();
      }
      System.out.printf("%s kills, %s during a sync, %s%n", kill, duringASync, audit(attempts));
    }
    assertThat(duringASync).as("kills during a sync").isGreaterThan(kill / 3);
  }

  private void createDatabases(PostgresServer postgres) {
    urls.put(Kind.POSTGRES, postgres.url(postgres.createDatabase()));
    urls.put(Kind.H2, "jdbc:h2:" + folder.resolve("member"));
    urls.put(
        Kind.SQLITE,
        "jdbc:sqlite:" + folder.resolve("member.db") + "?journal_mode=wal&foreign_keys=on");
    urls.forEach((kind, url) -> {
      try (TestDatabase database = Node.open(kind, url)) {
        Clerk.createJournal(database);
        if (kind == Kind.POSTGRES) {
          Clerk.createTables(database);
        }
      }
    });
  }

  private NodeProcess node(String classPath, Kind kind, String hub) {
    return new NodeProcess(classPath, folder, kind, urls.get(kind), hub);
  }

  /** Each runs once to its end first, for the archive of its classes. */
  private static void start(NodeProcess hub, List<NodeProcess> members) throws Exception {
    hub.start();
    hub.awaitStart();
    for (NodeProcess member : members) {
      member.start();
      for (int sync = 0; sync < 4; sync++) {
        member.await(Node.SYNCED);
      }
      member.stop();
    }
    hub.stop();
    hub.start();
    hub.awaitStart();
    for (NodeProcess member : members) {
      member.start();
    }
  }

  /** A whole sync comes first, which a lock that the last kill had left would prevent. */
  private static void awaitSomePointOfASync(NodeProcess member) throws InterruptedException {
    member.skip();
    member.await(Node.SYNCING);
    long start = System.nanoTime();
    member.await(Node.SYNCED);
    long length = System.nanoTime() - start;
    member.await(Node.SYNCING);
    TimeUnit.NANOSECONDS.sleep(ThreadLocalRandom.current().nextLong(length));
  }

  private Accounts audit(List<Write> attemptsAtH2) {
    try (TestDatabase hub = Node.open(Kind.POSTGRES, urls.get(Kind.POSTGRES));
        TestDatabase h2 = Node.open(Kind.H2, urls.get(Kind.H2));
        TestDatabase sqlite = Node.open(Kind.SQLITE, urls.get(Kind.SQLITE))) {
      for (int turn = 0; turn < 6; turn++) {
        SyncOrchestrator.between((turn % 2 == 0 ? h2 : sqlite).provider(), hub.provider())
            .synchronize(Clerk.SCOPE);
      }
      assertThatReplicas(hub, h2, sqlite).haveConverged(Clerk.SCOPE);
      Accounts accounts = new Accounts();
      List.of(hub, h2, sqlite).forEach(accounts::collect);
      accounts.assertNothingIsLost(hub, attemptsAtH2);
      return accounts;
    }
  }

  private static String freeAddress() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return "http://localhost:" + free.getLocalPort();
    }
  }

  /** The JVM archives classes from jars alone. */
  private String classPathOfJars() {
    List<String> jars = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      String jar = folder.resolve(jars.size() + ".jar").toString();
      boolean isFolder = Files.isDirectory(Path.of(entry));
      if (isFolder) {
        ToolProvider.findFirst("jar")
            .orElseThrow()
            .run(System.out, System.err, "c0f", jar, "-C", entry, ".");
      }
      jars.add(isFolder ? jar : entry);
    }
    return String.join(File.pathSeparator, jars);
  }
}
