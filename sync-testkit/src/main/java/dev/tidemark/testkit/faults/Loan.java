package dev.tidemark.testkit.faults;

import com.zaxxer.hikari.HikariDataSource;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One connection of a {@link FaultyDataSource}, with its statements and their results. */
final class Loan {
  private final FaultyDataSource lender;
  private final Connection connection;
  private final Connection proxy;
  private final List<Object> settings;
  private volatile boolean broken;
  private boolean returned;

  private Loan(FaultyDataSource lender, Connection connection) throws SQLException {
    this.lender = lender;
    this.connection = connection;
    this.settings = settings();
    this.proxy = wrap(Connection.class, connection, "");
    lender.open.incrementAndGet();
  }

  static Connection open(FaultyDataSource lender, Connection connection) throws SQLException {
    Fault fault = lender.faultOf(new JdbcCall("getConnection", ""));
    if (fault != null) {
      connection.close();
      raise(fault);
    }
    return new Loan(lender, connection).proxy;
  }

  private List<Object> settings() throws SQLException {
    return List.of(connection.getAutoCommit(), connection.getTransactionIsolation());
  }

  @SuppressWarnings("ReferenceEquality") // A proxy equals itself alone.
  private <T> T wrap(Class<T> type, Object target, String sql) {
    InvocationHandler handler =
        (self, method, arguments) ->
            switch (method.getName()) {
              case "equals" -> self == arguments[0];
              case "hashCode", "toString" -> method.invoke(target);
              default -> call(target, method, arguments, sql);
            };
    return type.cast(
        Proxy.newProxyInstance(Loan.class.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private @Nullable Object call(
      Object target, Method method, Object @Nullable [] arguments, String statement)
      throws Throwable {
    String name = method.getName();
    String sql =
        arguments != null
                && arguments[0] instanceof String text
                && (name.startsWith("prepare") || name.startsWith("execute"))
            ? text
            : name.equals("createStatement") ? "a plain statement" : statement;
    Fault fault = broken ? Fault.DISCONNECT : lender.faultOf(new JdbcCall(name, sql));
    boolean closes = name.equals("close");
    if (closes && broken && !(target instanceof Connection)) {
      return null;
    }
    if (target instanceof Connection && (closes || name.equals("abort"))) {
      end(closes, fault);
      return null;
    }
    Object answer = null;
    if (fault == null || fault == Fault.LOST_ANSWER || closes) {
      try {
        answer = method.invoke(target, arguments);
      } catch (InvocationTargetException e) {
        if (fault == null) {
          throw e.getCause();
        }
      }
    }
    if (fault == Fault.DISCONNECT || fault == Fault.LOST_ANSWER) {
      sever();
    }
    raise(fault);
    Class<?> type = method.getReturnType();
    boolean wraps = Statement.class.isAssignableFrom(type) || type == ResultSet.class;
    return type == Connection.class
        ? proxy
        : wraps && answer != null ? wrap(type, answer, sql) : answer;
  }

  /** A connection is gone even if closing it throws, as it is from a pool. */
  private void end(boolean closes, @Nullable Fault fault) throws SQLException {
    boolean wasBroken = broken;
    if (!closes) {
      sever();
    } else if (!returned) {
      returned = true;
      lender.open.decrementAndGet();
      if (!broken) {
        try (connection) {
          lender.altered.addAndGet(settings().equals(settings) ? 0 : 1);
        }
      }
    }
    raise(wasBroken ? null : fault);
  }

  private void sever() throws SQLException {
    if (!broken) {
      broken = true;
      connection.unwrap(Connection.class).close();
      if (lender.target instanceof HikariDataSource pool) {
        pool.evictConnection(connection);
        return;
      }
      try {
        connection.close();
      } catch (SQLException e) {
        // A pool complains of the dead connection as it takes it back.
      }
    }
  }

  private static void raise(@Nullable Fault fault) throws SQLException {
    if (fault == Fault.OUT_OF_MEMORY) {
      throw new OutOfMemoryError(FaultyDataSource.MESSAGE);
    } else if (fault == Fault.ERROR) {
      throw new SQLException(FaultyDataSource.MESSAGE, "HY000");
    } else if (fault != null) {
      throw new SQLNonTransientConnectionException(FaultyDataSource.MESSAGE, "08006");
    }
  }
}
