package dev.tidemark.testkit.faults;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A data source that fails one JDBC call on demand, and counts the connections that it has lent.
 * Thread-safe.
 *
 * <pre>{@code
 * FaultyDataSource faulty = FaultyDataSource.over(pool).failAt(1, JdbcCall::isCommit, Fault.LOST_ANSWER);
 * }</pre>
 */
public final class FaultyDataSource implements DataSource {
  /** The message of every failure that it makes. */
  public static final String MESSAGE = "The call failed on purpose.";

  final DataSource target;
  final AtomicInteger open = new AtomicInteger();
  final AtomicInteger altered = new AtomicInteger();
  private Predicate<JdbcCall> counted = call -> false;
  private Fault fault = Fault.ERROR;
  private long callsLeft;
  private @Nullable JdbcCall failed;

  private FaultyDataSource(DataSource target) {
    this.target = target;
  }

  /** Returns a sound data source over another, which may be a pool. */
  public static FaultyDataSource over(DataSource target) {
    return new FaultyDataSource(target);
  }

  /** Fails the nth call from now, counting from 1. Every call counts, down to reading a value. */
  public FaultyDataSource failAt(long nth, Fault fault) {
    return failAt(nth, call -> true, fault);
  }

  /**
   * Fails the nth call from now of those that match, in place of any fault that is still to come.
   */
  public synchronized FaultyDataSource failAt(long nth, Predicate<JdbcCall> counted, Fault fault) {
    if (nth < 1) {
      throw new IllegalArgumentException("Calls count from 1, not from " + nth + ".");
    }
    this.callsLeft = nth;
    this.counted = counted;
    this.fault = fault;
    this.failed = null;
    return this;
  }

  /** Drops the fault, if it has not happened yet. */
  public synchronized FaultyDataSource heal() {
    callsLeft = 0;
    return this;
  }

  /** Returns the call that the last fault hit, or empty if it has not happened. */
  public synchronized Optional<JdbcCall> failedCall() {
    return Optional.ofNullable(failed);
  }

  /** Returns how many connections are borrowed and not closed. */
  public int openConnections() {
    return open.get();
  }

  /** Returns how many connections have come back with another auto-commit mode or isolation. */
  public int alteredConnections() {
    return altered.get();
  }

  synchronized @Nullable Fault faultOf(JdbcCall call) {
    if (callsLeft == 0 || !counted.test(call) || --callsLeft > 0) {
      return null;
    }
    failed = call;
    return fault;
  }

  @Override
  public Connection getConnection() throws SQLException {
    return Loan.open(this, target.getConnection());
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    return Loan.open(this, target.getConnection(user, password));
  }

  @Override
  public PrintWriter getLogWriter() throws SQLException {
    return target.getLogWriter();
  }

  @Override
  public void setLogWriter(PrintWriter writer) throws SQLException {
    target.setLogWriter(writer);
  }

  @Override
  public int getLoginTimeout() throws SQLException {
    return target.getLoginTimeout();
  }

  @Override
  public void setLoginTimeout(int seconds) throws SQLException {
    target.setLoginTimeout(seconds);
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    return target.getParentLogger();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return type.isInstance(this) ? type.cast(this) : target.unwrap(type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) throws SQLException {
    return type.isInstance(this) || target.isWrapperFor(type);
  }
}
