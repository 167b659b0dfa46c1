package dev.tidemark.benchmarks.floor;

import com.microsoft.sqlserver.jdbc.SQLServerBulkCopy;
import com.microsoft.sqlserver.jdbc.SQLServerBulkCopyOptions;
import dev.tidemark.benchmarks.database.Sql;
import dev.tidemark.benchmarks.shape.Column;
import dev.tidemark.benchmarks.shape.Kind;
import dev.tidemark.benchmarks.shape.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.List;

/** SQL Server's bulk copy, under a table lock. */
final class SqlServerCopier extends StagingCopier {
  SqlServerCopier(Route route) throws SQLException {
    super(route);
  }

  @Override
  String createTemporary(Connection connection, String name, Table like, List<Column> columns)
      throws SQLException {
    Sql.execute(
        connection,
        "DROP TABLE IF EXISTS #" + name,
        "SELECT %s INTO #%s FROM %s WHERE 1 = 0"
            .formatted(Table.list(columns, SqlServerCopier::staged), name, like.name()));
    return "#" + name;
  }

  @Override
  void send(List<Object[]> keys, Connection connection, String into) throws SQLException {
    write(new BulkRows(target.key(), new ArrayDeque<>(keys)::poll), connection, into);
  }

  @Override
  void copy(String query, String into) throws Exception {
    if (into.equals(target.name())
        && target.columns().stream().anyMatch(column -> column.kind() == Kind.GUID)) {
      String staged = createTemporary(to, "staged_rows", target, target.columns());
      copy(query, staged);
      Sql.execute(to, "INSERT INTO " + into + " WITH (TABLOCK) SELECT * FROM " + staged);
      return;
    }
    Conveyor.<Object[]>run(
        chunkSize(),
        out -> read(from, query, out::put),
        in -> write(new BulkRows(target.columns(), in::take), to, into));
  }

  @Override
  String deleteUsing(String keys) {
    return "DELETE %s FROM %1$s JOIN %s k ON %s"
        .formatted(target.name(), keys, target.sameKeyAs("k"));
  }

  /** Babelfish reorders the bytes of a bulk-copied GUID, so those travel as text. */
  private static String staged(Column column) {
    return column.kind() == Kind.GUID
        ? "CAST(%s AS VARCHAR(36)) AS %1$s".formatted(column.name())
        : column.name();
  }

  private static void write(BulkRows rows, Connection connection, String into) throws SQLException {
    SQLServerBulkCopyOptions options = new SQLServerBulkCopyOptions();
    options.setTableLock(true);
    options.setBulkCopyTimeout(0);
    try (SQLServerBulkCopy copy = new SQLServerBulkCopy(connection)) {
      copy.setBulkCopyOptions(options);
      copy.setDestinationTableName(into);
      copy.writeToServer(rows);
    }
  }
}
