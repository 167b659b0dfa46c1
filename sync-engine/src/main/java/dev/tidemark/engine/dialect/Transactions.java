package dev.tidemark.engine.dialect;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;

/** How one database runs the engine's transactions. */
public interface Transactions {

  /**
   * Readies a borrowed connection, which arrives in auto-commit mode, and returns what puts it back
   * as it was. For {@link Access#SNAPSHOT} and {@link Access#WRITE} the engine then runs any number
   * of transactions on it, each started by {@link #begin}.
   */
  Restore prepare(Connection connection, Access access) throws SQLException;

  /** Starts a transaction. JDBC does so by itself once auto-commit is off. */
  default void begin(Connection connection, Access access) throws SQLException {}

  /**
   * Starts a {@link Access#WRITE} transaction whose commit a crash may undo, if that is quicker.
   */
  default void beginDispensable(Connection connection) throws SQLException {
    begin(connection, Access.WRITE);
  }

  /** Commits. */
  default void commit(Connection connection) throws SQLException {
    connection.commit();
  }

  /** Rolls back. It is also called when no transaction is open. */
  default void rollback(Connection connection) throws SQLException {
    connection.rollback();
  }

  /** Runs writes so that all of them or none take effect, and the transaction goes on. */
  default void atomically(Connection connection, Writes writes) throws SQLException {
    Savepoint savepoint = connection.setSavepoint();
    try {
      writes.run();
    } catch (SQLException e) {
      if (classify(e).blamesRows()) {
        connection.rollback(savepoint);
        connection.releaseSavepoint(savepoint);
      }
      throw e;
    }
    connection.releaseSavepoint(savepoint);
  }

  /**
   * Keeps this connection's writes to one table, or to none, out of the pending log. The engine
   * sets it back to none before it commits, unless {@link #muteEndsAtCommit}, and anew after
   * undoing writes among which it set it. After a rollback it must lapse, by itself or through
   * {@link Restore}: the host's writes come next.
   */
  void mute(Connection connection, @Nullable Capture capture) throws SQLException;

  /** Returns whether a commit lifts {@link #mute} by itself. */
  default boolean muteEndsAtCommit() {
    return false;
  }

  /** Makes all that has been committed survive a crash, where a commit alone does not. */
  default void flush(Connection connection) throws SQLException {}

  /** Keeps other processes from provisioning until this transaction ends. */
  default void lockForProvisioning(Connection connection) throws SQLException {}

  /** Says what an error means. */
  default Failure classify(SQLException error) {
    return Failure.ofState(error);
  }

  /** What a connection is borrowed for. */
  enum Access {
    /** Single reads of tracking tables in auto-commit mode, which must not wait for writers. */
    PEEK,
    /** Reads of one committed state of all tables, fixed by the first statement at the latest. */
    SNAPSHOT,
    /**
     * Writes, where each statement sees all that was committed before it. Constraints are checked
     * by the end of each statement. A wait for a lock ends with {@link Failure#BUSY} within
     * seconds, and in a deadlock the sync gives way, not the host.
     */
    WRITE
  }

  /** Undoes changes to a connection's session. No transaction is open when it is called. */
  @FunctionalInterface
  interface Restore {
    /** Undoes them. */
    void run() throws SQLException;
  }

  /** Some writes. */
  @FunctionalInterface
  interface Writes {
    /** Runs them. */
    void run() throws SQLException;
  }
}
