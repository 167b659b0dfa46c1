package dev.tidemark.benchmarks.database;

import dev.tidemark.api.SyncProvider;
import dev.tidemark.benchmarks.shape.Column;
import dev.tidemark.benchmarks.shape.Kind;
import dev.tidemark.sqlserver.SqlServerSyncProvider;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.sqlserver.SqlServerDatabases;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.OptionalLong;

/** The SQL Server that the environment names. */
public final class SqlServer implements Product {
  private static final String URL_VARIABLE = "TIDEMARK_SQLSERVER_URL";

  @Override
  public String name() {
    return "sqlserver";
  }

  @Override
  public Optional<String> lacks() {
    return System.getenv(URL_VARIABLE) == null
        ? Optional.of("set " + URL_VARIABLE)
        : Optional.empty();
  }

  @Override
  public Server start(Path folder) {
    return new Databases(new SqlServerDatabases(SqlServerSyncProvider::of), new ArrayDeque<>());
  }

  @Override
  public SyncProvider provider(String url) {
    return SqlServerSyncProvider.open(url);
  }

  @Override
  public String type(Column column) {
    return switch (column.kind()) {
      case BOOLEAN -> "BIT";
      case TEXT -> "NVARCHAR(" + column.length() + ")";
      case TIMESTAMP -> "DATETIME2(3)";
      case GUID -> "UNIQUEIDENTIFIER";
      case BYTES -> "VARBINARY(MAX)";
      default -> column.standardType();
    };
  }

  @Override
  public Object read(ResultSet rows, int index, Kind kind) throws SQLException {
    // Bulk copy takes the types of java.sql.
    return rows.getObject(index);
  }

  @Override
  public Connection connect(String url) throws SQLException {
    return Product.super.connect(url + ";sendTemporalDataTypesAsStringForBulkCopy=false");
  }

  @Override
  public OptionalLong bytesOfOtherTables(Connection connection) {
    return OptionalLong.empty();
  }

  private record Databases(SqlServerDatabases server, Deque<TestDatabase> created)
      implements Server {
    @Override
    public String createDatabase() {
      TestDatabase database = server.create();
      created.push(database);
      return SqlServerDatabases.urlOf(database)
          + ";socketFactoryClass="
          + RoundTrips.class.getName();
    }

    @Override
    public void dropDatabases() {
      while (!created.isEmpty()) {
        created.pop().close();
      }
    }
  }
}
