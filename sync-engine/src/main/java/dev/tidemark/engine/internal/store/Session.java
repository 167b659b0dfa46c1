package dev.tidemark.engine.internal.store;

import dev.tidemark.engine.dialect.Transactions;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A borrowed connection, which goes back as it came. */
public final class Session implements AutoCloseable {
  private final Pool pool;
  private final Connection connection;
  private final Transactions transactions;
  private final Transactions.Access access;
  private Transactions.Restore restore = () -> {};
  private @Nullable Boolean cameInAutoCommit;
  private boolean inTransaction;

  private Session(
      Pool pool, Connection connection, Transactions transactions, Transactions.Access access) {
    this.pool = pool;
    this.connection = connection;
    this.transactions = transactions;
    this.access = access;
  }

  static Session open(
      Pool pool, Connection connection, Transactions transactions, Transactions.Access access)
      throws SQLException {
    Session session = new Session(pool, connection, transactions, access);
    try {
      session.cameInAutoCommit = connection.getAutoCommit();
      if (!session.cameInAutoCommit) {
        connection.setAutoCommit(true);
      }
      session.restore = transactions.prepare(connection, access);
      return session;
    } catch (SQLException | RuntimeException | Error e) {
      closeAfter(e, session);
      throw e;
    }
  }

  /** Closes what a failure leaves open, without hiding the failure. */
  public static void closeAfter(Throwable failure, AutoCloseable resource) {
    try {
      resource.close();
    } catch (Exception e) {
      failure.addSuppressed(e);
    }
  }

  public Connection connection() {
    return connection;
  }

  public void begin() throws SQLException {
    inTransaction = true;
    transactions.begin(connection, access);
  }

  void beginDispensable() throws SQLException {
    inTransaction = true;
    transactions.beginDispensable(connection);
  }

  public void commit() throws SQLException {
    transactions.commit(connection);
    inTransaction = false;
  }

  public void rollback() throws SQLException {
    if (inTransaction) {
      transactions.rollback(connection);
      inTransaction = false;
    }
  }

  /** A connection that went back inside a transaction would swallow the host's next writes. */
  @Override
  public void close() throws SQLException {
    try {
      putBack();
    } catch (SQLException | RuntimeException | Error e) {
      closeAfter(e, this::putBackOrDiscard);
      throw e;
    }
    connection.close();
  }

  private void putBackOrDiscard() throws SQLException {
    try {
      putBack();
    } catch (SQLException | RuntimeException | Error e) {
      pool.discard(connection);
      return;
    }
    connection.close();
  }

  private void putBack() throws SQLException {
    rollback();
    restore.run();
    boolean autoCommit = connection.getAutoCommit();
    if (cameInAutoCommit != null && autoCommit != cameInAutoCommit) {
      connection.setAutoCommit(cameInAutoCommit);
    }
  }
}
