package dev.tidemark.sqlserver;

import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Failure;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.TransactionEndedException;
import dev.tidemark.engine.dialect.Transactions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Runs the engine's transactions, with READ_COMMITTED_SNAPSHOT on or off. */
final class SqlServerTransactions implements Transactions {

  private static final int LOCK_TIMED_OUT = 1222;

  // On Babelfish a session's first temporary object spoils the foreign key checks that it has
  // cached, so that object comes before any write. SQL Server does not mind.
  private static final String TOUCH_TEMPDB = " declare @none table (n int);";

  private volatile boolean snapshotsAllowed;

  @Override
  public Restore prepare(Connection connection, Access access) throws SQLException {
    SessionSettings before = SessionSettings.of(connection);
    // Until provisioning has found snapshots allowed, a peek has no log to wait at.
    boolean snapshot =
        access == Access.SNAPSHOT || (access == Access.PEEK && allowsSnapshots(connection));
    SessionSettings during = SessionSettings.forSync(snapshot);
    run(connection, during.replacing(before) + (access == Access.WRITE ? TOUCH_TEMPDB : ""));
    connection.setAutoCommit(access == Access.PEEK);
    return () -> {
      connection.setAutoCommit(true);
      run(
          connection,
          before.replacing(during) + (access == Access.WRITE ? Muting.set("null") : ""));
    };
  }

  // Once found, it is not asked again: were it taken back, the server's own error would say so.
  private boolean allowsSnapshots(Connection connection) throws SQLException {
    if (!snapshotsAllowed) {
      snapshotsAllowed = Prerequisites.allowsSnapshots(connection);
    }
    return snapshotsAllowed;
  }

  // A transaction starts with the first statement that reads a table. Savepoints and application
  // locks need one, and an explicit BEGIN would nest a second.
  @Override
  public void begin(Connection connection, Access access) throws SQLException {
    if (access == Access.WRITE) {
      run(connection, "select 1 from sys.schemas where schema_id = 0");
    }
  }

  /**
   * The driver's own savepoints will not do: rolling back to one succeeds in silence when an error
   * has already ended the whole transaction.
   */
  @Override
  public void atomically(Connection connection, Writes writes) throws SQLException {
    String savepoint = "s" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    run(connection, "save transaction " + savepoint);
    try {
      writes.run();
    } catch (SQLException e) {
      if (classify(e).blamesRows()) {
        try {
          run(connection, "rollback transaction " + savepoint);
        } catch (SQLException lost) {
          SQLException ended = new TransactionEndedException(e);
          ended.addSuppressed(lost);
          throw ended;
        }
      }
      throw e;
    }
  }

  @Override
  public void mute(Connection connection, @Nullable Capture capture) throws SQLException {
    run(connection, Muting.set(capture == null ? "null" : String.valueOf(capture.id())));
  }

  @Override
  public void lockForProvisioning(Connection connection) throws SQLException {
    long result =
        Jdbc.queryLong(
            connection,
            """
            declare @result int, @name nvarchar(255) = N'tidemark ' + db_name();
            exec @result = sp_getapplock @Resource = @name, @LockMode = 'Exclusive',
              @LockOwner = 'Transaction', @LockTimeout = %s;
            select @result;\
            """
                .formatted(SessionSettings.LOCK_TIMEOUT_MILLIS));
    if (result < 0) {
      throw new SQLTransientException(
          "Another process is provisioning this database.", "HYT00", LOCK_TIMED_OUT);
    }
  }

  @Override
  public Failure classify(SQLException error) {
    return Errors.classify(error);
  }

  private static void run(Connection connection, String sql) throws SQLException {
    Batches.run(connection, sql, Batches.IGNORE);
  }
}
