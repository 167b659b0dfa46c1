package dev.tidemark.benchmarks.database;

import dev.tidemark.api.SyncProvider;
import dev.tidemark.benchmarks.shape.Shape;
import dev.tidemark.h2.H2SyncProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.OptionalLong;

/** H2, on files. */
public final class H2 implements Product {
  @Override
  public String name() {
    return "h2";
  }

  @Override
  public Server start(Path folder) throws IOException {
    return new FileServer(folder, file -> "jdbc:h2:" + file);
  }

  @Override
  public SyncProvider provider(String url) {
    return H2SyncProvider.open(url);
  }

  @Override
  public Connection connect(String url) throws SQLException {
    Connection connection = Product.super.connect(url);
    Sql.execute(connection, "SET LAZY_QUERY_EXECUTION TRUE");
    return connection;
  }

  @Override
  public void settle(Connection connection) throws SQLException {
    Sql.execute(connection, "CHECKPOINT SYNC");
  }

  @Override
  public OptionalLong bytesOfOtherTables(Connection connection) throws SQLException {
    settle(connection);
    return OptionalLong.of(
        Sql.number(
            connection,
            """
            SELECT SUM(DB_OBJECT_TOTAL_SIZE('TABLE', table_schema, table_name))
            FROM information_schema.tables
            WHERE table_schema <> 'INFORMATION_SCHEMA' AND table_type = 'BASE TABLE'
              AND table_name NOT LIKE UPPER('%s%%')
            """
                .formatted(Shape.TABLE)));
  }
}
