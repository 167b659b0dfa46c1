package dev.tidemark.testkit.sqlserver;

import java.io.PrintWriter;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Connections to one database on Babelfish. A new session there spends seconds warming its parser
 * and its catalog, so a closed connection's session is kept and moved to the next database.
 */
final class BabelfishSessions implements DataSource {
  private static final int MAX_IDLE = 48;
  private static final Deque<Connection> IDLE = new ConcurrentLinkedDeque<>();

  private static final Map<Connection, String> LENT = new ConcurrentHashMap<>();

  // A session's first temporary table would spoil the foreign key checks that it has cached.
  private static final String START =
      "EXEC sp_babelfish_configure 'escape_hatch_rowversion', 'ignore'; DECLARE @none TABLE (n INT)";
  private static final String RESET =
      "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET LOCK_TIMEOUT -1;"
          + " SET XACT_ABORT OFF; SET NOCOUNT OFF; SET QUOTED_IDENTIFIER ON; USE master";

  // SQL Server caches the plan of a statement by its text, and Babelfish only by its handle.
  private static final String KEEP_PLANS =
      ";disableStatementPooling=false;statementPoolingCacheSize=200";

  private final String url;
  private final String database;

  BabelfishSessions(String url, String database) {
    this.url = url;
    this.database = database;
  }

  @Override
  public Connection getConnection() throws SQLException {
    Connection idle = IDLE.pollFirst();
    Connection session = idle == null ? DriverManager.getConnection(url + KEEP_PLANS) : idle;
    try {
      session.setCatalog(database);
      Server.run(session, START);
    } catch (SQLException | RuntimeException e) {
      session.close(); // Or it would keep the database from being dropped.
      throw e;
    }
    LENT.put(session, database);
    AtomicBoolean closed = new AtomicBoolean();
    return (Connection)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Connection.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("close") || method.getName().equals("abort")) {
                if (!closed.getAndSet(true) && LENT.remove(session, database)) {
                  release(session, method.getName().equals("close"));
                }
                return null;
              }
              if (method.getName().equals("prepareStatement")) {
                arguments[0] = ownText((String) arguments[0]);
              }
              try {
                return method.invoke(session, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  // Babelfish reads a real as a float if the handle was made for another database's float column.
  private String ownText(String sql) {
    return sql.contains("?") ? sql + "\n-- " + database : sql;
  }

  /** Ends the sessions that were not given back, as a pool's is that opens while it closes. */
  static void endAll(String database) throws SQLException {
    for (Connection session : List.copyOf(LENT.keySet())) {
      if (LENT.remove(session, database)) {
        session.close();
      }
    }
  }

  private static void release(Connection session, boolean isAtRest) throws SQLException {
    boolean kept = false;
    try {
      if (isAtRest && IDLE.size() < MAX_IDLE && !session.isClosed() && session.getAutoCommit()) {
        session.setNetworkTimeout(Runnable::run, 0);
        Server.run(session, RESET);
        kept = IDLE.offerFirst(session);
      }
    } finally {
      if (!kept) {
        session.close();
      }
    }
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    throw new SQLFeatureNotSupportedException("The URL says how to log in.");
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return null;
  }

  @Override
  public void setLogWriter(PrintWriter out) {}

  @Override
  public int getLoginTimeout() {
    return 0;
  }

  @Override
  public void setLoginTimeout(int seconds) {}

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public <T> T unwrap(Class<T> type) {
    return type.cast(this);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }
}
