package dev.tidemark.engine.internal.store;

import com.zaxxer.hikari.HikariDataSource;
import dev.tidemark.api.InvalidSettingException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import javax.sql.DataSource;

/** The data source that a database's connections come from. */
record Pool(DataSource dataSource) {
  private static final String NEED = "A sync needs two connections to a database at a time, and ";

  Connection borrow() throws SQLException {
    return dataSource.getConnection();
  }

  /** Borrows a second connection. A pool that has no other would wait for the first in vain. */
  Connection borrowBeside(Connection first) throws SQLException {
    InvalidSettingException.check(
        !dataSource.isWrapperFor(HikariDataSource.class)
            || dataSource.unwrap(HikariDataSource.class).getMaximumPoolSize() != 1,
        NEED + "the pool holds one. Raise its maximumPoolSize to 2 or more.");
    Connection second;
    try {
      second = borrow();
    } catch (SQLException e) {
      boolean poolWasEmpty = e instanceof SQLTransientConnectionException && e.getCause() == null;
      throw new SQLException(
          NEED + "got no second one. Check the size of the pool. " + Database.describe(e),
          // It has waited for as long as its host allows, and a retry would wait again.
          poolWasEmpty ? null : e.getSQLState(),
          e.getErrorCode(),
          e);
    }
    InvalidSettingException.check(
        !second.equals(first), NEED + "the data source lends the same one twice. Use a pool.");
    return second;
  }

  /** Gives a connection up, so that it is not lent again. */
  void discard(Connection connection) throws SQLException {
    // The drivers of H2 and SQLite ignore an abort. An evicted connection must not be closed.
    if (dataSource instanceof HikariDataSource hikari) {
      hikari.evictConnection(connection);
      return;
    }
    try (connection) {
      connection.abort(Runnable::run);
    }
  }
}
