package dev.tidemark.h2;

import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Failure;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.Transactions;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.h2.api.ErrorCode;
import org.h2.engine.Constants;
import org.jspecify.annotations.Nullable;

/** H2's transactions. */
final class H2Transactions implements Transactions {

  private static final long LONGEST_WAIT_MILLIS = 2000;

  // Only SNAPSHOT gives one cut across tables; H2's REPEATABLE READ fixes each on first use.
  @Override
  public Restore prepare(Connection connection, Access access) throws SQLException {
    int before = connection.getTransactionIsolation();
    int wanted =
        access == Access.SNAPSHOT
            ? Constants.TRANSACTION_SNAPSHOT
            : Connection.TRANSACTION_READ_COMMITTED;
    long hostsWait =
        access == Access.WRITE ? Jdbc.queryLong(connection, "select lock_timeout()") : 0;
    Restore restore =
        () -> {
          if (hostsWait > LONGEST_WAIT_MILLIS) {
            limitWaits(connection, hostsWait);
          }
          if (before != wanted) {
            connection.setTransactionIsolation(before);
          }
        };
    try {
      if (hostsWait > LONGEST_WAIT_MILLIS) {
        limitWaits(connection, LONGEST_WAIT_MILLIS);
      }
      connection.setAutoCommit(access == Access.PEEK);
      if (before != wanted) {
        connection.setTransactionIsolation(wanted);
      }
    } catch (SQLException e) {
      restore.run();
      throw e;
    }
    return restore;
  }

  private static void limitWaits(Connection connection, long millis) throws SQLException {
    try {
      Jdbc.queryLong(connection, Routine.LIMIT_WAITS.call(), millis);
    } catch (SQLException e) {
      if (!Routine.isMissing(e)) {
        throw e;
      }
    }
  }

  @Override
  public void mute(Connection connection, @Nullable Capture capture) throws SQLException {
    Jdbc.queryLong(connection, Routine.MUTE.call(), capture == null ? 0 : capture.id());
  }

  // H2 writes commits to disk in the background, and a tick must never be issued twice.
  @Override
  public void flush(Connection connection) throws SQLException {
    Jdbc.queryLong(connection, Routine.FLUSH.call());
  }

  @Override
  public Failure classify(SQLException error) {
    return switch (error.getErrorCode()) {
      case ErrorCode.REFERENTIAL_INTEGRITY_VIOLATED_PARENT_MISSING_1 -> Failure.REFERENCE;
      case ErrorCode.CONCURRENT_UPDATE_1 -> Failure.BUSY;
      case ErrorCode.CONNECTION_BROKEN_1,
          ErrorCode.DATABASE_IS_CLOSED,
          ErrorCode.DATABASE_CALLED_AT_SHUTDOWN ->
          Failure.DISCONNECTED;
      case ErrorCode.ERROR_EXECUTING_TRIGGER_3, ErrorCode.EXCEPTION_IN_FUNCTION_1 ->
          Failure.BAD_ROW;
      // H2 has no code 0: it is an exception that a host's trigger made itself.
      case 0 -> {
        Failure standard = Failure.ofState(error);
        yield standard == Failure.OTHER && raisedByTrigger(error) ? Failure.BAD_ROW : standard;
      }
      default -> error.getErrorCode() == 45000 ? Failure.BAD_ROW : Failure.ofState(error);
    };
  }

  private static boolean raisedByTrigger(Throwable error) {
    return error instanceof BatchUpdateException
        || Stream.of(error.getStackTrace())
            .anyMatch(frame -> frame.getMethodName().equals("fireRow"));
  }
}
