package dev.tidemark.sqlite.internal;

import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Failure;
import dev.tidemark.engine.dialect.FatalWrites;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.TransactionEndedException;
import dev.tidemark.engine.dialect.Transactions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/**
 * Runs transactions by SQL, with JDBC's auto-commit left on. With it off, the driver would begin
 * the next transaction at each commit, in a mode that the host has chosen.
 */
final class SqliteTransactions implements Transactions {
  private static final int LOCK_WAIT_MILLIS = 1_000;
  private static final int CACHE_KIB = 32 * 1024;
  private static final int SYNCHRONOUS_FULL = 2;
  private static final String SAVEPOINT = "tidemark";
  private static final int PRIMARY_CODE = 0xff;

  @Override
  public Restore prepare(Connection connection, Access access) throws SQLException {
    if (access != Access.WRITE) {
      return () -> {};
    }
    List<String> undo = new ArrayList<>();
    Restore restore =
        () -> {
          for (String statement : undo) {
            Jdbc.execute(connection, statement);
          }
        };
    try {
      set(connection, "busy_timeout", LOCK_WAIT_MILLIS, undo);
      set(connection, "foreign_keys", 1, undo);
      // Each CREATE reads the whole catalog, which outgrows the default cache with many tables.
      set(connection, "cache_size", -CACHE_KIB, undo);
      // A tick must be on disk before a peer hears of it.
      set(connection, "synchronous", SYNCHRONOUS_FULL, undo);
      // Only under a write-ahead log can one connection commit while another holds a snapshot.
      Jdbc.execute(connection, "pragma main.journal_mode = wal");
    } catch (SQLException e) {
      restore.run();
      throw e;
    }
    return restore;
  }

  private static void set(Connection connection, String pragma, long value, List<String> undo)
      throws SQLException {
    long before = Jdbc.queryLong(connection, "pragma " + pragma);
    if (before != value) {
      Jdbc.execute(connection, "pragma " + pragma + " = " + value);
      undo.add("pragma " + pragma + " = " + before);
    }
  }

  /** A writer takes the lock at once: a transaction that has read cannot wait for it later. */
  @Override
  public void begin(Connection connection, Access access) throws SQLException {
    Jdbc.execute(connection, access == Access.WRITE ? "begin immediate" : "begin");
  }

  @Override
  public void commit(Connection connection) throws SQLException {
    Jdbc.execute(connection, "commit");
  }

  @Override
  public void rollback(Connection connection) throws SQLException {
    // The savepoint opens a transaction if there is none, as a bare rollback would then fail.
    Jdbc.execute(connection, "savepoint " + SAVEPOINT);
    Jdbc.execute(connection, "rollback");
  }

  @Override
  public void atomically(Connection connection, Writes writes) throws SQLException {
    Jdbc.execute(connection, "savepoint " + SAVEPOINT);
    try {
      writes.run();
    } catch (SQLException e) {
      if (classify(e).blamesRows()) {
        undo(connection, e);
      }
      throw e;
    }
    Jdbc.execute(connection, "release " + SAVEPOINT);
  }

  private static void undo(Connection connection, SQLException cause) throws SQLException {
    try {
      Jdbc.execute(connection, "rollback to " + SAVEPOINT);
    } catch (SQLException e) {

      SQLException ended = new TransactionEndedException(cause);
      ended.addSuppressed(e);
      throw ended;
    }
    Jdbc.execute(connection, "release " + SAVEPOINT);
  }

  /** Returns a write that says so if a trigger's RAISE(ROLLBACK) has ended the transaction. */
  static <T> FatalWrites.Write<T> mayEnd(Connection connection, FatalWrites.Write<T> write) {
    return items -> {
      try {
        write.run(items);
      } catch (SQLException e) {
        boolean ended = new SqliteTransactions().classify(e).blamesRows() && beginsAnew(connection);
        throw ended ? new TransactionEndedException(e) : e;
      }
    };
  }

  // The driver does not tell whether a transaction is open, but BEGIN fails within one.
  private static boolean beginsAnew(Connection connection) throws SQLException {
    try {
      Jdbc.execute(connection, "begin");
    } catch (SQLException open) {
      return false;
    }
    Jdbc.execute(connection, "rollback");
    return true;
  }

  /** No other connection sees the flag, or can write before it is gone again. */
  @Override
  public void mute(Connection connection, @Nullable Capture capture) throws SQLException {
    Jdbc.execute(connection, "delete from " + TrackingNames.MUTED);
    if (capture != null) {
      Jdbc.execute(connection, "insert into " + TrackingNames.MUTED + " select " + capture.id());
    }
  }

  @Override
  public Failure classify(SQLException error) {
    if (!(error instanceof SQLiteException failure)) {
      return Failure.ofState(error);
    }
    String message = String.valueOf(error.getMessage());
    SQLiteErrorCode code = failure.getResultCode();
    return switch (SQLiteErrorCode.getErrorCode(code.code & PRIMARY_CODE)) {
      case SQLITE_BUSY, SQLITE_LOCKED -> Failure.BUSY;
      case SQLITE_MISMATCH, SQLITE_TOOBIG -> Failure.BAD_ROW;
      case SQLITE_CONSTRAINT -> constraint(code, message);
      // A check, an index or a generated column could not be computed from the row.
      case SQLITE_ERROR ->
          message.contains("malformed JSON") || message.contains("integer overflow")
              ? Failure.BAD_ROW
              : Failure.OTHER;
      default -> Failure.OTHER;
    };
  }

  private static Failure constraint(SQLiteErrorCode code, String message) {
    return switch (code) {
      case SQLITE_CONSTRAINT_PRIMARYKEY, SQLITE_CONSTRAINT_UNIQUE, SQLITE_CONSTRAINT_ROWID ->
          Failure.DUPLICATE;
      // RESTRICT is reported with the code of a trigger.
      default ->
          message.contains("FOREIGN KEY constraint failed") ? Failure.REFERENCE : Failure.BAD_ROW;
    };
  }
}
