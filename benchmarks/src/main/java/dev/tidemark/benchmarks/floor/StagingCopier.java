package dev.tidemark.benchmarks.floor;

import dev.tidemark.benchmarks.database.Sql;
import dev.tidemark.benchmarks.shape.Column;
import dev.tidemark.benchmarks.shape.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Bulk transfers, temporary tables and set-based statements: the fastest way into a server. */
abstract class StagingCopier extends BatchCopier {
  StagingCopier(Route route) throws SQLException {
    super(route);
  }

  /**
   * Creates an empty temporary table, in place of any of that name, and returns its full name.
   *
   * @param like a table at that connection which has the columns
   */
  abstract String createTemporary(
      Connection connection, String name, Table like, List<Column> columns) throws SQLException;

  /** Sends keys into a temporary table. */
  abstract void send(List<Object[]> keys, Connection connection, String into) throws Exception;

  /** Streams a query at the source into a table at the target, on two threads. */
  abstract void copy(String query, String into) throws Exception;

  /** Returns the statement that deletes the rows whose keys another table holds. */
  abstract String deleteUsing(String keys);

  @Override
  void load(String query) throws Exception {
    copy(query, target.name());
  }

  @Override
  void delete(List<Object[]> keys) throws Exception {
    if (keys.size() < FEW) {
      super.delete(keys);
    } else {
      Sql.execute(to, deleteUsing(stage(keys, to, target)));
    }
  }

  @Override
  void write(List<Object[]> updated, List<Object[]> inserted) throws Exception {
    if (updated.size() + inserted.size() < FEW) {
      super.write(updated, inserted);
      return;
    }
    if (!updated.isEmpty()) {
      String staged = createTemporary(to, "staged_rows", target, target.columns());
      copy(rowsWith(updated), staged);
      String assignments =
          Table.list(target.values(), column -> column.name() + " = s." + column.name());
      Sql.execute(
          to,
          "UPDATE %s SET %s FROM %s s WHERE %s"
              .formatted(target.name(), assignments, staged, target.sameKeyAs("s")));
    }
    if (!inserted.isEmpty()) {
      copy(rowsWith(inserted), target.name());
    }
  }

  private String rowsWith(List<Object[]> keys) throws Exception {
    return "SELECT %s.* FROM %1$s JOIN %s k ON %s"
        .formatted(source.name(), stage(keys, from, source), source.sameKeyAs("k"));
  }

  private String stage(List<Object[]> keys, Connection connection, Table like) throws Exception {
    String staged = createTemporary(connection, "staged_keys", like, like.key());
    send(keys, connection, staged);
    return staged;
  }
}
