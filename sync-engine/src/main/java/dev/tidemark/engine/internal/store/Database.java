package dev.tidemark.engine.internal.store;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncBusyException;
import dev.tidemark.api.SyncException;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.engine.dialect.Dialect;
import dev.tidemark.engine.dialect.Failure;
import dev.tidemark.engine.dialect.Transactions;
import java.io.IOException;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** One database: lends connections, and turns its errors into the API's. */
public final class Database {
  private final Dialect dialect;
  private final Pool pool;
  private final Clock clock;
  private final Ledgers ledgers;
  // Syncs in this process queue here, rather than on the row lock with a connection each.
  private final Semaphore turn = new Semaphore(1, true);
  private final Set<Integer> seenUnsealed = ConcurrentHashMap.newKeySet();
  private volatile @Nullable KnownSchema schema;
  volatile long lastLockedAt = System.nanoTime();

  public Database(Dialect dialect, DataSource dataSource, Clock clock) {
    this(dialect, new Pool(dataSource), clock);
  }

  private Database(Dialect dialect, Pool pool, Clock clock) {
    this.dialect = dialect;
    this.pool = pool;
    this.clock = clock;
    this.ledgers = new Ledgers(dialect);
  }

  public Dialect dialect() {
    return dialect;
  }

  public Clock clock() {
    return clock;
  }

  public Ledgers ledgers() {
    return ledgers;
  }

  Semaphore turn() {
    return turn;
  }

  public Session open(Transactions.Access access) throws SQLException {
    return Session.open(pool, pool.borrow(), dialect.transactions(), access);
  }

  /** Opens a second session, while a transaction holds the first. */
  public Session openBeside(Transaction tx, Transactions.Access access) throws SQLException {
    return Session.open(pool, pool.borrowBeside(tx.connection()), dialect.transactions(), access);
  }

  public Database withClock(Clock other) {
    return new Database(dialect, pool, other);
  }

  /** Returns the catalog, read again only if it has changed. */
  public KnownSchema schema(Connection connection) throws SQLException {
    Object stamp = dialect.catalogStamp(connection);
    KnownSchema known = schema;
    if (known == null || !known.stamp().equals(stamp)) {
      known = KnownSchema.read(dialect, connection, stamp, known);
      schema = known;
    }
    return known;
  }

  public KnownSchema schema() {
    return peek("read the catalog", this::schema);
  }

  /** Notes that a table's log had entries, so that the next read need not try without the lock. */
  public void noteUnsealed(TrackedTable table) {
    seenUnsealed.add(table.id());
  }

  /** Returns whether that was noted of any of the tables, and forgets it. */
  public boolean takeUnsealed(List<TrackedTable> tables) {
    return seenUnsealed.removeAll(tables.stream().map(TrackedTable::id).collect(toSet()));
  }

  public void forgetSchema() {
    schema = null;
    ledgers.forget();
  }

  /** Lends a connection in auto-commit mode. */
  public <T> T peek(String purpose, Work<Connection, T> work) {
    try (Session session = open(Transactions.Access.PEEK)) {
      return work.run(session.connection());
    } catch (SQLException e) {
      throw failure(purpose, e);
    }
  }

  /** Runs work under the replica's lock, and commits it. */
  public <T> T locked(String purpose, Deadline deadline, Work<Transaction, T> work) {
    try (Transaction tx = Transaction.begin(this, deadline)) {
      T result = work.run(tx);
      tx.commit();
      return result;
    } catch (SQLException e) {
      throw failure(purpose, e);
    }
  }

  /** Commits writes that need no lock on the replica. */
  public void unlocked(Writes writes) throws SQLException {
    commit(open(Transactions.Access.WRITE), writes);
  }

  /** The same, for writes that are made again if a crash undoes them. */
  public void dispensable(Writes writes) throws SQLException {
    try (Session session = open(Transactions.Access.WRITE)) {
      session.beginDispensable();
      writes.run(session.connection());
      session.commit();
    }
  }

  /** Commits writes on a second connection, while a transaction holds the lock on the first. */
  public void beside(Transaction tx, Writes writes) throws SQLException {
    commit(openBeside(tx, Transactions.Access.WRITE), writes);
  }

  private static void commit(Session session, Writes writes) throws SQLException {
    try (session) {
      session.begin();
      writes.run(session.connection());
      session.commit();
    }
  }

  public void change(String purpose, Deadline deadline, Step step) {
    locked(
        purpose,
        deadline,
        tx -> {
          step.run(tx);
          return true;
        });
  }

  /** Returns the ledger as it is now, not to be changed, or empty before the first provisioning. */
  public Optional<Ledger> ledger() {
    return peek("read the sync state", connection -> ledgers.read(connection, schema(connection)));
  }

  public SyncException failure(String purpose, SQLException error) {
    String start = "Could not " + purpose + " in the " + dialect.product() + " database: ";
    Failure kind = dialect.transactions().classify(error);
    if (kind == Failure.BUSY) {
      return new SyncBusyException(
          start
              + "another transaction holds a lock that the sync needs. Try again once it has ended.",
          error);
    }
    boolean mayPass =
        kind == Failure.DISCONNECTED || error instanceof SQLTransientConnectionException;
    return new StoreException(start + describe(error), error, mayPass);
  }

  /** Returns the first line of what the database said, which leaves out the statement. */
  public static String describe(SQLException error) {
    SQLException cause =
        error instanceof BatchUpdateException && error.getNextException() != null
            ? error.getNextException()
            : error;
    String line = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    return line.replaceFirst("; SQL statement:$", "") + systemsReason(cause, line);
  }

  /**
   * Returns what a driver leaves out when a file or a socket fails, such as that a disk is full.
   */
  private static String systemsReason(Throwable error, String said) {
    Throwable root = error;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String reason = root.getMessage();
    return root instanceof IOException && reason != null && !said.contains(reason)
        ? " (" + reason + ")"
        : "";
  }

  /** A change under the replica's lock. */
  @FunctionalInterface
  public interface Step {
    void run(Transaction tx) throws SQLException;
  }

  /** Writes on a connection. */
  @FunctionalInterface
  public interface Writes {
    void run(Connection connection) throws SQLException;
  }

  /** Work that may fail in JDBC. */
  @FunctionalInterface
  public interface Work<I, T> {
    T run(I input) throws SQLException;
  }
}
