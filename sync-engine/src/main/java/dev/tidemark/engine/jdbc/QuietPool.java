package dev.tidemark.engine.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import com.zaxxer.hikari.util.DriverDataSource;
import java.sql.Connection;
import java.sql.SQLException;

/** HikariCP's pool without the five lines that its start and end write to the host's log. */
final class QuietPool extends HikariDataSource {
  private final HikariPool pool;

  QuietPool(HikariConfig settings) throws SQLException {
    // The pool's own first connection is logged with its URL, so it starts empty.
    settings.setMinimumIdle(0);
    settings.setInitializationFailTimeout(-1);
    settings.validate();
    settings.setDataSource(
        new DriverDataSource(
            settings.getJdbcUrl(),
            null,
            settings.getDataSourceProperties(),
            settings.getUsername(),
            settings.getPassword()));
    // A direct connection fails at once, where the pool would keep trying.
    try (Connection direct = settings.getDataSource().getConnection()) {
      // SQLite refuses the pool's attempt to change this.
      settings.setReadOnly(direct.isReadOnly());
      pool = new HikariPool(settings);
      keepOneOpen(settings);
    }
  }

  // That keeps an embedded database from closing between syncs.
  private void keepOneOpen(HikariConfig settings) throws SQLException {
    try {
      pool.getConnection().close();
      settings.setMinimumIdle(1);
    } catch (SQLException | RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public Connection getConnection() throws SQLException {
    if (isClosed()) {
      throw new SQLException("The provider has been closed.");
    }
    return pool.getConnection();
  }

  @Override
  public void evictConnection(Connection connection) {
    pool.evictConnection(connection);
  }

  @Override
  public void close() {
    super.close();
    try {
      pool.shutdown();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
