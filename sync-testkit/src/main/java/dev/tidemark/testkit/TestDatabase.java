package dev.tidemark.testkit;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.tidemark.api.SyncProvider;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * One throw-away database. Its own statements and its providers share one pool, as a host's do, so
 * a provider that returns a connection in another state shows up as lost or failed writes.
 */
public final class TestDatabase extends SqlRunner implements AutoCloseable {
  private static final int POOL_SIZE = 32;

  private final String name;
  private final HikariDataSource pool;
  private final Runnable drop;
  private final List<SyncProvider> opened = new ArrayList<>();
  private @Nullable SyncProvider provider;

  /**
   * Takes over an empty database.
   *
   * @param factory the factory that made it
   * @param name names it in messages
   * @param connections opens connections to it, which this class pools
   * @param drop removes it, once every connection is closed
   */
  public TestDatabase(DatabaseFactory factory, String name, DataSource connections, Runnable drop) {
    super(factory);
    this.name = name;
    this.drop = drop;
    HikariConfig config = new HikariConfig();
    config.setDataSource(connections);
    config.setMaximumPoolSize(POOL_SIZE);
    config.setMinimumIdle(1);
    config.setAllowPoolSuspension(true);
    this.pool = new HikariDataSource(config);
  }

  /** Returns values as {@link #rows} gives them: an {@code Integer} becomes a {@code Long}. */
  public static List<@Nullable Object> row(@Nullable Object... values) {
    List<@Nullable Object> row = new ArrayList<>();
    for (Object value : values) {
      row.add(value instanceof Integer number ? (Object) number.longValue() : value);
    }
    return row;
  }

  /** Returns the database's provider. It is closed with the database. */
  public synchronized SyncProvider provider() {
    if (provider == null) {
      provider = newProvider();
    }
    return provider;
  }

  /** Returns one more provider, such as a second process has. It is closed with the database. */
  public synchronized SyncProvider newProvider() {
    SyncProvider another = factory().provider(pool);
    opened.add(another);
    return another;
  }

  /** Closes the providers and opens a new one, as a restart of the host does. */
  public synchronized SyncProvider reopen() {
    closeProviders();
    return provider();
  }

  /** Returns the pool. */
  public DataSource dataSource() {
    return pool;
  }

  /** Starts a transaction, which the caller closes. */
  public Transaction begin() {
    try {
      return new Transaction(factory(), pool.getConnection());
    } catch (SQLException e) {
      throw new SqlFailure("BEGIN", e);
    }
  }

  /** Runs work in one transaction, and commits it. */
  public void inTransaction(Consumer<Transaction> work) {
    try (Transaction transaction = begin()) {
      work.accept(transaction);
      transaction.commit();
    }
  }

  /** Runs a statement for each number from first to last, in one transaction. */
  public void fill(String sql, int first, int last, IntFunction<List<?>> parameters) {
    inTransaction(transaction -> transaction.batch(sql, first, last, parameters));
  }

  /** Returns a new database that is an exact copy, to use or to restore. The caller closes it. */
  public TestDatabase copy() {
    TestDatabase copy = factory().create();
    try {
      copy.restore(this);
      return copy;
    } catch (RuntimeException e) {
      copy.close();
      throw e;
    }
  }

  /** Goes back to a {@link #copy}. Providers stay open, as when a server is restored under them. */
  public void restore(TestDatabase backup) {
    factory().overwrite(this, backup);
  }

  /** Closes the pool's connections, and opens none until some work is done. */
  public void whileDisconnected(Runnable work) {
    pool.getHikariPoolMXBean().suspendPool();
    try {
      pool.getHikariPoolMXBean().softEvictConnections();
      work.run();
    } finally {
      // One that was being opened has joined the pool since, and the work may have cut it off.
      pool.getHikariPoolMXBean().softEvictConnections();
      pool.getHikariPoolMXBean().resumePool();
    }
  }

  /** Returns the name that its factory gave it. */
  public String name() {
    return name;
  }

  /** Returns the database's structure, as JDBC reports it. */
  public Structure structure() {
    return new Structure(this);
  }

  @Override
  <T> T lend(Work<T> work) throws SQLException {
    try (Connection connection = pool.getConnection()) {
      return work.run(connection);
    }
  }

  private synchronized void closeProviders() {
    opened.forEach(SyncProvider::close);
    opened.clear();
    provider = null;
  }

  /** Closes the providers and the pool, and removes the database. */
  @Override
  public void close() {
    try (pool) {
      closeProviders();
    } finally {
      drop.run();
    }
  }

  @Override
  public String toString() {
    return factory().product() + " " + name;
  }
}
