package dev.tidemark.interop.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Scope;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.h2.H2SyncProvider;
import dev.tidemark.sqlite.SqliteSyncProvider;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A file that cannot be written stops the sync with the reason, parks nothing and loses nothing.
 */
class UnwritableTest {
  private static final Scope SCOPE = Scope.allTables("notes");
  private static final int ROWS = 300;

  private final TestDatabase hub = Kind.H2.databases().create();
  @TempDir Path folder;

  @AfterEach
  void close() {
    SmallDisk.limit(Long.MAX_VALUE);
    SmallDisk.beforeEachWrite(() -> {});
    hub.close();
  }

  @Test
  void sqliteOnAFullDisk() {
    String url = start("jdbc:sqlite:" + folder.resolve("member.db"));

    assertFails(url + "?max_page_count=40", "disk is full");

    assertRecovers(url);
  }

  @Test
  void h2OnAFullDisk() {
    String url = start("jdbc:h2:" + SmallDisk.path(folder.resolve("member")));

    SmallDisk.limit(200_000);
    assertFails(url, SmallDisk.MESSAGE);
    SmallDisk.limit(Long.MAX_VALUE);

    assertRecovers(url);
  }

  @Test
  void h2SendsNothingThatItsBackgroundWriterIsStillWriting() throws SQLException {
    String url =
        start("jdbc:h2:" + SmallDisk.path(folder.resolve("member")) + ";WRITE_DELAY=600000");
    try (Connection host = DriverManager.getConnection(url);
        SyncProvider member = open(url)) {
      Jdbc.execute(host, "INSERT INTO note VALUES (0, 'own')");
      member.cleanUp(Duration.ofDays(45)); // Gives it a tick.
      CompletableFuture<Boolean> disk = new CompletableFuture<>();
      SmallDisk.beforeEachWrite(disk::join);
      ((SessionLocal) ((JdbcConnection) host).getSession())
          .getDatabase()
          .getStore()
          .getMvStore()
          .tryCommit();
      AtomicBoolean wasOnDisk = new AtomicBoolean();
      FaultyLink link =
          FaultyLink.to(member).after(FaultyLink.Call.READ, () -> wasOnDisk.set(disk.isDone()));

      var _ = disk.completeOnTimeout(true, 1, TimeUnit.SECONDS);
      SyncOrchestrator.between(link, hub.provider())
          .withDirection(SyncDirection.UPLOAD)
          .synchronize(SCOPE);

      assertThat(wasOnDisk).isTrue();
    }
  }

  @Test
  void h2ThatWasShutDownUnderItsPool() throws SQLException {
    String url = start("jdbc:h2:" + folder.resolve("member"));
    try (SyncProvider member = open(url);
        Connection host = DriverManager.getConnection(url)) {
      Jdbc.execute(host, "SHUTDOWN");

      assertThat(
              SyncOrchestrator.between(member, hub.provider()).synchronize(SCOPE).downloadedRows())
          .isEqualTo(ROWS);
    }
  }

  @Test
  void sqliteReadOnly() {
    String url = start("jdbc:sqlite:" + folder.resolve("member.db"));

    assertFails(url + "?open_mode=1", "readonly");

    assertRecovers(url);
  }

  @Test
  void h2ReadOnly() {
    String url = start("jdbc:h2:" + folder.resolve("member"));

    assertFails(url + ";ACCESS_MODE_DATA=r", "read only");

    assertRecovers(url);
  }

  @Test
  void h2WithoutTheRightToInsert() {
    String url = start("jdbc:h2:" + folder.resolve("member"));
    String grants =
        ";INIT=CREATE USER IF NOT EXISTS clerk PASSWORD ''\\;"
            + " GRANT SELECT, INSERT, UPDATE, DELETE ON SCHEMA tidemark TO clerk\\;"
            + " GRANT SELECT ON note TO clerk";
    open(url + grants).close();

    assertFails(url + ";USER=clerk", "Not enough rights for object \"PUBLIC.NOTE\"");

    assertRecovers(url);
  }

  private String start(String url) {
    hub.execute("CREATE TABLE note (id INT PRIMARY KEY, body VARCHAR)");
    sync(url);
    hub.fill("INSERT INTO note VALUES (?, ?)", 1, ROWS, id -> List.of(id, "x".repeat(2000)));
    return url;
  }

  private void assertFails(String url, String reason) {
    assertThatThrownBy(() -> sync(url))
        .isInstanceOf(StoreException.class)
        .hasMessageContaining(reason);
  }

  private void assertRecovers(String url) {
    SyncResult result = sync(url);
    assertThat(result.downloadedRows()).isEqualTo(ROWS);
    assertThat(result.parkedRows() + result.conflictCount()).isZero();
    assertThat(sync(url).sentRows()).isZero();
  }

  private SyncResult sync(String url) {
    try (SyncProvider member = open(url)) {
      return SyncOrchestrator.between(member, hub.provider()).synchronize(SCOPE);
    }
  }

  private static SyncProvider open(String url) {
    return url.startsWith("jdbc:h2:") ? H2SyncProvider.open(url) : SqliteSyncProvider.open(url);
  }
}
