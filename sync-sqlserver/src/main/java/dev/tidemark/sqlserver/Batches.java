package dev.tidemark.sqlserver;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Runs batches of T-SQL to their end. The driver reports an error only when its reader gets there,
 * so a batch whose results are left unread can fail in silence.
 */
final class Batches {
  /** Reads nothing. A host's trigger may return rows of its own. */
  static final Rows IGNORE = rows -> {};

  private Batches() {}

  /** Runs a batch in the session's own scope, where settings and temporary tables last. */
  static void run(Connection connection, String sql, Rows reader) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      drain(statement, statement.execute(sql), reader);
    }
  }

  /** Runs a batch that leaves nothing in the session, so that the driver may keep it prepared. */
  static void query(Connection connection, String sql, Rows reader) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      drain(statement, statement.execute(), reader);
    }
  }

  /** Gives every row of a statement that has been executed to the reader. */
  static void drain(Statement statement, boolean startsWithRows, Rows reader) throws SQLException {
    for (boolean hasRows = startsWithRows;
        hasRows || statement.getUpdateCount() != -1;
        hasRows = statement.getMoreResults()) {
      if (hasRows) {
        try (ResultSet rows = statement.getResultSet()) {
          while (rows.next()) {
            reader.read(rows);
          }
        }
      }
    }
  }

  /** Receives rows. */
  @FunctionalInterface
  interface Rows {
    void read(ResultSet row) throws SQLException;
  }
}
