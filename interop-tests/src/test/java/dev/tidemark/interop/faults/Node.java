package dev.tidemark.interop.faults;

import com.zaxxer.hikari.util.DriverDataSource;
import dev.tidemark.api.SyncException;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.postgresql.PostgresSyncProvider;
import dev.tidemark.testkit.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A process to be killed. It writes to its database and, if it is a member, keeps syncing. It ends
 * when its standard input does, so it cannot outlive the test.
 */
final class Node {
  static final String SYNCING = "syncing";
  static final String SYNCED = "synced";
  static final String FAILED = "failed";
  static final String STARTED = "started";
  static final String WRITING = "writing ";

  private Node() {}

  /** Takes the first token, the kind and URL of its database, and the hub's address. */
  public static void main(String[] arguments) throws IOException {
    AtomicInteger tokens = new AtomicInteger(Integer.parseInt(arguments[0]));
    Kind kind = Kind.valueOf(arguments[1]);
    TestDatabase database = open(kind, arguments[2]);
    Clerk clerk = new Clerk(database, tokens::incrementAndGet, tenant -> tenant, 30);
    repeat(120, kind == Kind.H2 ? () -> writeAloud(clerk, tokens.get()) : clerk::write);
    repeat(20_000, () -> database.provider().cleanUp(Duration.ofSeconds(10)));
    if (kind == Kind.POSTGRES) {
      Endpoints.serve(database.provider(), Clerk.SCOPE, URI.create(arguments[3]).getPort());

    } else {
      SyncOrchestrator sync =
          SyncOrchestrator.between(database.provider(), hub(arguments[3])).withBatchBytes(500);
      repeat(250, () -> sync(sync));
    }
    System.out.println(STARTED);
    System.in.readAllBytes();
    System.exit(0);
  }

  /** After a kill, H2 may go back past commits that it had flushed, and so past its journal. */
  private static void writeAloud(Clerk clerk, int lastToken) {
    clerk.write(transaction ->
        transaction
            .query("SELECT * FROM journal WHERE token > ?", lastToken)
            .forEach(row -> System.out.println(WRITING + Write.of(row).text())));
  }

  static TestDatabase open(Kind kind, String url) {
    return new TestDatabase(
        kind.databases(),
        "of the test",
        new DriverDataSource(url, null, new Properties(), null, null),
        () -> {});
  }

  private static SyncProvider hub(String address) {
    return address.startsWith("jdbc:")
        ? PostgresSyncProvider.open(address)
        : Endpoints.call(URI.create(address));
  }

  private static void sync(SyncOrchestrator sync) {
    System.out.println(SYNCING);
    sync.withRetries(0).synchronize(Clerk.SCOPE);
    System.out.println(SYNCED);
  }

  private static void attempt(Runnable task) {
    try {
      task.run();
    } catch (SyncException e) {
      System.out.println(FAILED + ": " + e);
    }
  }

  private static void repeat(long pauseMillis, Runnable task) {
    new Thread(
            () -> {
              try {
                while (true) {
                  attempt(task);
                  Thread.sleep(pauseMillis);
                }
              } catch (InterruptedException | RuntimeException | Error e) {
                e.printStackTrace(System.out);
                Runtime.getRuntime().halt(1);
              }
            })
        .start();
  }
}
