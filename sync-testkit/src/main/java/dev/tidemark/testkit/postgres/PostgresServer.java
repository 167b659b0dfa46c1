package dev.tidemark.testkit.postgres;

import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.testkit.SqlRunner;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL server on which tests create databases.
 *
 * <p>It is the one at the JDBC URL in {@code TIDEMARK_POSTGRES_URL}, whose user may create
 * databases and roles, or else a throw-away cluster of the installed PostgreSQL, whose user is no
 * superuser either. With neither, the test is skipped, and where {@code CI=true} it fails.
 */
public final class PostgresServer implements AutoCloseable {
  private static final String URL_VARIABLE = "TIDEMARK_POSTGRES_URL";

  private static @Nullable PostgresServer shared;

  private final String url;
  private final @Nullable Cluster cluster;
  private final boolean icu;
  private final @Nullable DatabaseStock stock;

  private PostgresServer(String url, @Nullable Cluster cluster) {
    this.url = url;
    this.cluster = cluster;
    this.icu = hasIcu(url);
    this.stock = cluster == null ? null : new DatabaseStock(this);
  }

  /** Returns the one server of all tests in this JVM, which stops with it. It does not fsync. */
  public static synchronized PostgresServer shared() {
    if (shared == null) {
      shared = start(false);
    }
    return shared;
  }

  /** Starts a server with fsync on, as in production, for the caller to close. */
  public static PostgresServer startDurable() {
    return start(true);
  }

  private static PostgresServer start(boolean durable) {
    String given = System.getenv().getOrDefault(URL_VARIABLE, "");
    return given.isEmpty() ? startCluster(durable) : new PostgresServer(given, null);
  }

  /**
   * Starts a throw-away cluster whatever the environment names, for the caller to kill and close.
   */
  public static PostgresServer startCluster(boolean durable) {
    Path initdb =
        PostgresPrograms.find("initdb")
            .orElseThrow(() ->
                PostgresPrograms.missing(
                    "PostgreSQL is not installed, and " + URL_VARIABLE + " is not set."));
    Cluster cluster = Cluster.start(initdb.resolveSibling(""), durable);
    Runtime.getRuntime().addShutdownHook(new Thread(cluster::close, "tidemark-postgres-stop"));
    // Dropping a database takes the right to end the sessions of other roles, autovacuum's too.
    execute(
        cluster.url("postgres"),
        "create role tidemark login createdb createrole in role pg_signal_backend password '%s'"
            .formatted(cluster.password()));
    return new PostgresServer(cluster.url("tidemark"), cluster);
  }

  /** Ends a throw-away cluster as {@code kill -9} does, and waits until it has recovered. */
  public void killAndRestart() throws IOException {
    if (cluster == null) {
      throw new IllegalStateException("Only a server from startCluster can be killed.");
    }
    cluster.killAndRestart();
  }

  /** Creates an empty database, and returns its name. */
  public String createDatabase() {
    String name = "tidemark_" + UUID.randomUUID().toString().replace("-", "");
    execute(url, "create database " + name + " template template0 encoding 'UTF8'");
    return name;
  }

  /** Drops a database that {@link #createDatabase} made, and ends its sessions. */
  public void dropDatabase(String name) {
    execute(url, "drop database if exists " + name + " with (force)");
  }

  /** Returns null on somebody's own server, where no database may be left behind. */
  @Nullable DatabaseStock stock() {
    return stock;
  }

  /** Replaces a database with a copy of another, whose sessions it ends. */
  void overwriteDatabase(String name, String source) {
    dropDatabase(name);
    // A session can outlive its closed pool, and a template must have none.
    execute(
        url,
        "select pg_terminate_backend(pid) from pg_stat_activity where datname = '" + source + "'");
    execute(url, "create database " + name + " template " + source);
  }

  /** Returns the JDBC URL of one of its databases, with the user and the password. */
  public String url(String database) {
    return url.replaceFirst("^(jdbc:postgresql:(//[^/?]*/)?)[^?]*", "$1" + database);
  }

  /** Returns whether the server was built with ICU, without which no collation ignores case. */
  public boolean hasIcu() {
    return icu;
  }

  private static boolean hasIcu(String url) {
    String sql = "select count(*) from pg_collation where collprovider = 'i'";
    return run(url, connection -> Jdbc.queryLong(connection, sql)) > 0;
  }

  private static void execute(String url, String sql) {
    run(
        url,
        connection -> {
          Jdbc.execute(connection, sql);
          return true;
        });
  }

  private static <T> T run(String url, SqlRunner.Work<T> work) {
    try (Connection connection = DriverManager.getConnection(url)) {
      return work.run(connection);
    } catch (SQLException e) {
      throw new IllegalStateException("The PostgreSQL test server failed: " + e.getMessage(), e);
    }
  }

  /** Stops a throw-away cluster and deletes its files. */
  @Override
  public void close() {
    if (cluster != null) {
      cluster.close();
    }
  }
}
