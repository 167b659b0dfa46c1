package dev.tidemark.benchmarks.database;

import dev.tidemark.api.SyncProvider;
import dev.tidemark.benchmarks.shape.Column;
import dev.tidemark.benchmarks.shape.Kind;
import dev.tidemark.benchmarks.shape.Shape;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.postgresql.PostgresSyncProvider;
import dev.tidemark.testkit.postgres.PostgresPrograms;
import dev.tidemark.testkit.postgres.PostgresServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.OptionalLong;

/** PostgreSQL: the server that the environment names, or a throw-away cluster with fsync on. */
public final class Postgres implements Product {
  @Override
  public String name() {
    return "postgresql";
  }

  @Override
  public Optional<String> lacks() {
    return System.getenv("TIDEMARK_POSTGRES_URL") != null
            || PostgresPrograms.find("initdb").isPresent()
        ? Optional.empty()
        : Optional.of("install PostgreSQL, or set TIDEMARK_POSTGRES_URL");
  }

  @Override
  public Server start(Path folder) {
    return new Databases(PostgresServer.startDurable(), new ArrayDeque<>());
  }

  @Override
  public SyncProvider provider(String url) {
    return PostgresSyncProvider.open(url);
  }

  @Override
  public String type(Column column) {
    return column.kind() == Kind.BYTES ? "BYTEA" : column.standardType();
  }

  @Override
  public void settle(Connection connection) throws SQLException {
    // The host's tables alone: those of a contender are its own business.
    String tables =
        "SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename !~ '^sym_'";
    for (String table : Jdbc.query(connection, tables, row -> row.getString(1))) {
      Sql.execute(connection, "VACUUM ANALYZE " + table);
    }
  }

  @Override
  public OptionalLong bytesOfOtherTables(Connection connection) throws SQLException {
    // What autovacuum would do in a minute or so.
    Sql.execute(connection, "VACUUM");
    return OptionalLong.of(
        Sql.number(
            connection,
            """
            SELECT SUM(pg_total_relation_size(relid)) FROM pg_stat_user_tables
            WHERE relname NOT LIKE '%s%%' AND schemaname NOT LIKE 'pg_temp%%'
            """
                .formatted(Shape.TABLE)));
  }

  private record Databases(PostgresServer server, Deque<String> names) implements Server {
    @Override
    public String createDatabase() {
      String name = server.createDatabase();
      names.push(name);
      String url = server.url(name);
      return url + (url.contains("?") ? "&" : "?") + "socketFactory=" + RoundTrips.class.getName();
    }

    @Override
    public void dropDatabases() {
      while (!names.isEmpty()) {
        server.dropDatabase(names.pop());
      }
    }

    @Override
    public void close() {
      server.close();
    }
  }
}
