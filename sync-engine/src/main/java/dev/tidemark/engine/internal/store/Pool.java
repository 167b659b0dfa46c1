package dev.tidemark.engine.internal.store;

import com.zaxxer.hikari.HikariDataSource;
import dev.tidemark.api.InvalidSettingException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;

/** The data source that a database's connections come from. */
final class Pool {
  private static final String NEED = "A sync needs two connections to a database at a time, and ";
  // No pool gives up sooner, unless it does not wait at all.
  private static final long SHORTEST_WAIT = TimeUnit.MILLISECONDS.toNanos(200);

  private final DataSource dataSource;
  private volatile boolean hasLentTwo;

  Pool(DataSource dataSource) {
    this.dataSource = dataSource;
  }

  Connection borrow() throws SQLException {
    return dataSource.getConnection();
  }

  /** Borrows a second connection. A pool that has no other would wait for the first in vain. */
  Connection borrowBeside(Connection first) throws SQLException {
    InvalidSettingException.check(
        !dataSource.isWrapperFor(HikariDataSource.class)
            || dataSource.unwrap(HikariDataSource.class).getMaximumPoolSize() != 1,
        NEED + "the pool holds one. Raise its maximumPoolSize to 2 or more.");
    long start = System.nanoTime();
    try {
      Connection second = borrow();
      InvalidSettingException.check(
          !second.equals(first), NEED + "the data source lends the same one twice. Use a pool.");
      hasLentTwo = true;
      return second;
    } catch (SQLException e) {
      // Other pools do not tell their size. Each retry would wait as long again.
      InvalidSettingException.check(
          hasLentTwo || System.nanoTime() - start < SHORTEST_WAIT || !first.isValid(1),
          NEED + "the pool has lent no second one. Enlarge it. It said: " + Database.describe(e));
      throw e;
    }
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
