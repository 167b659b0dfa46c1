package dev.tidemark.benchmarks.database;

import dev.tidemark.api.SyncProvider;
import dev.tidemark.benchmarks.shape.Column;
import dev.tidemark.benchmarks.shape.Kind;
import dev.tidemark.benchmarks.shape.Shape;
import dev.tidemark.sqlite.SqliteSyncProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.OptionalLong;

/** SQLite, on files with a write-ahead log. */
public final class Sqlite implements Product {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS");

  @Override
  public String name() {
    return "sqlite";
  }

  @Override
  public Server start(Path folder) throws IOException {
    return new FileServer(
        folder, file -> "jdbc:sqlite:" + file + "?journal_mode=WAL&foreign_keys=on");
  }

  @Override
  public SyncProvider provider(String url) {
    return SqliteSyncProvider.open(url);
  }

  @Override
  public String type(Column column) {
    return switch (column.kind()) {
      // Only this spelling makes the key the row id.
      case BIGINT -> "INTEGER";
      case BYTES -> "BLOB";
      default -> column.standardType();
    };
  }

  @Override
  public void bind(PreparedStatement statement, int index, Object value) throws SQLException {
    // The driver binds dates and UUIDs as their ISO text.
    statement.setObject(index, value instanceof LocalDateTime time ? TIME.format(time) : value);
  }

  @Override
  public Object read(ResultSet rows, int index, Kind kind) throws SQLException {
    return rows.getObject(index);
  }

  @Override
  public void settle(Connection connection) throws SQLException {
    Sql.execute(connection, "PRAGMA wal_checkpoint(TRUNCATE)");
  }

  @Override
  public OptionalLong bytesOfOtherTables(Connection connection) throws SQLException {
    return OptionalLong.of(
        Sql.number(
            connection,
            "SELECT SUM(pgsize) FROM dbstat JOIN sqlite_schema USING (name) WHERE tbl_name NOT LIKE '%s%%'"
                .formatted(Shape.TABLE)));
  }
}
