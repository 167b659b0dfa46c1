package dev.tidemark.benchmarks.floor;

import dev.tidemark.benchmarks.database.Sql;
import dev.tidemark.benchmarks.shape.Column;
import dev.tidemark.benchmarks.shape.Table;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;
import org.postgresql.copy.CopyOut;
import org.postgresql.copy.PGCopyOutputStream;

/** PostgreSQL's binary {@code COPY}, passed on without being decoded. */
final class PostgresCopier extends StagingCopier {
  private static final int BUFFER_BYTES = 1 << 16;

  PostgresCopier(Route route) throws SQLException {
    super(route);
  }

  @Override
  String createTemporary(Connection connection, String name, Table like, List<Column> columns)
      throws SQLException {
    Sql.execute(
        connection,
        "DROP TABLE IF EXISTS pg_temp." + name,
        "CREATE TEMPORARY TABLE %s AS SELECT %s FROM %s WITH NO DATA"
            .formatted(name, Table.list(columns, Column::name), like.name()));
    return name;
  }

  @Override
  void send(List<Object[]> keys, Connection connection, String into)
      throws SQLException, IOException {
    // No shape has a tab, a line break or a backslash in its keys.
    StringBuilder lines = new StringBuilder();
    for (Object[] key : keys) {
      for (int i = 0; i < key.length; i++) {
        lines.append(key[i]).append(i + 1 < key.length ? '\t' : '\n');
      }
    }
    copier(connection).copyIn("COPY " + into + " FROM STDIN", new StringReader(lines.toString()));
  }

  @Override
  void copy(String query, String into) throws Exception {
    Conveyor.<byte[]>run(
        chunkSize(),
        out -> {
          CopyOut rows = copier(from).copyOut("COPY (" + query + ") TO STDOUT (FORMAT binary)");
          for (byte[] row = rows.readFromCopy(); row != null; row = rows.readFromCopy()) {
            out.put(row);
          }
        },
        in -> {
          String copy = "COPY " + into + " FROM STDIN (FORMAT binary)";
          try (OutputStream sink = new PGCopyOutputStream(copier(to).copyIn(copy), BUFFER_BYTES)) {
            for (byte[] row = in.take(); row != null; row = in.take()) {
              sink.write(row);
            }
          }
        });
  }

  @Override
  String deleteUsing(String keys) {
    return "DELETE FROM %s USING %s k WHERE %s"
        .formatted(target.name(), keys, target.sameKeyAs("k"));
  }

  private static CopyManager copier(Connection connection) throws SQLException {
    return connection.unwrap(PGConnection.class).getCopyAPI();
  }
}
