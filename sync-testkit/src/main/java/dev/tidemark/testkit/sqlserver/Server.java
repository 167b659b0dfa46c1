package dev.tidemark.testkit.sqlserver;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.util.DriverDataSource;
import dev.tidemark.engine.dialect.Transactions;
import dev.tidemark.testkit.SqlFailure;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The server under test, with one connection that creates and drops its databases. */
final class Server {
  private static final int ATTEMPTS = 100;
  private static final Duration PAUSE = Duration.ofMillis(100);
  private static @Nullable Server shared;

  private final String url;
  private final Connection admin;
  private final boolean babelfish;

  private Server(String url) throws SQLException {
    this.url = url;
    this.admin = DriverManager.getConnection(url);
    try (Statement statement = admin.createStatement();
        ResultSet version = statement.executeQuery("SELECT @@version")) {
      this.babelfish = version.next() && version.getString(1).contains("Babelfish");
    }
  }

  static synchronized Server shared() {
    String url = System.getenv().getOrDefault("TIDEMARK_SQLSERVER_URL", "");
    assumeTrue(!url.isBlank(), "TIDEMARK_SQLSERVER_URL names no server");
    if (shared == null) {
      try {
        shared = new Server(url);
      } catch (SQLException e) {
        throw new SqlFailure("Connecting to TIDEMARK_SQLSERVER_URL", e);
      }
    }
    return shared;
  }

  boolean isBabelfish() {
    return babelfish;
  }

  String url(String database) {
    return url + ";databaseName=" + database;
  }

  DataSource connectionsTo(String database) {
    return babelfish
        ? new BabelfishSessions(url, database)
        : new DriverDataSource(url(database), null, new Properties(), null, null);
  }

  void createDatabase(String name, boolean readCommittedSnapshot) {
    administer("CREATE DATABASE " + name);
    if (!babelfish) {
      administer("ALTER DATABASE " + name + " SET ALLOW_SNAPSHOT_ISOLATION ON");
      administer(
          "ALTER DATABASE "
              + name
              + " SET READ_COMMITTED_SNAPSHOT "
              + (readCommittedSnapshot ? "ON" : "OFF"));
    }
  }

  void dropDatabase(String name) {
    if (!babelfish) {
      administer("ALTER DATABASE " + name + " SET SINGLE_USER WITH ROLLBACK IMMEDIATE");
    }
    administer("DROP DATABASE " + name, () -> BabelfishSessions.endAll(name));
  }

  private void administer(String sql) {
    administer(sql, () -> {});
  }

  // The server may still be ending a database's sessions, or creating another process's database.
  private synchronized void administer(String sql, Transactions.Writes beforeEachAttempt) {
    for (int attempt = 1; ; attempt++) {
      try {
        beforeEachAttempt.run();
        run(admin, sql);
        return;
      } catch (SQLException e) {
        if (attempt == ATTEMPTS) {
          throw new SqlFailure(sql, e);
        }
        LockSupport.parkNanos(PAUSE.toNanos());
      }
    }
  }

  /** Runs a batch to its end, where the driver may yet find an error. */
  static void run(Connection connection, String batch) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      boolean hasRows = statement.execute(batch);
      while (hasRows || statement.getUpdateCount() != -1) {
        hasRows = statement.getMoreResults();
      }
    }
  }
}
