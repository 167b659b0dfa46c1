package dev.tidemark.engine.internal.store;

import dev.tidemark.api.SyncBusyException;
import dev.tidemark.api.SyncCancelledException;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Failure;
import dev.tidemark.engine.dialect.Transactions;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A write transaction that holds the replica's lock. It issues one tick at most. */
public final class Transaction implements AutoCloseable {
  private static final Duration MAX_WAIT = Duration.ofSeconds(30);
  private static final long POLL_MILLIS = 50;

  private final Database database;
  private final Session session;
  private final Ledger ledger;
  private final long nextRevision = ThreadLocalRandom.current().nextLong() | 1;
  private @Nullable Dot dot;
  private @Nullable Capture muted;
  private boolean flagWasSet;
  private boolean authored;
  private boolean durable;
  private boolean stamped;
  private long serial;

  private Transaction(Database database, Session session, Ledger ledger) {
    this.database = database;
    this.session = session;
    this.ledger = ledger;
  }

  public static Transaction begin(Database database, Deadline deadline) throws SQLException {
    // A queue that moves is not stuck, however long it is: the wait starts anew with each holder.
    long since = System.nanoTime();
    LongSupplier giveUp =
        () -> since + Math.max(0, database.lastLockedAt - since) + MAX_WAIT.toNanos();
    awaitTurn(database, deadline, giveUp);
    AutoCloseable opened = () -> {};
    try {
      Session session = database.open(Transactions.Access.WRITE);
      opened = session;
      return new Transaction(database, session, lock(database, session, deadline, giveUp));
    } catch (SQLException | RuntimeException | Error e) {
      Session.closeAfter(e, opened);
      database.turn().release();
      throw e;
    }
  }

  private static void awaitTurn(Database database, Deadline deadline, LongSupplier giveUp) {
    try {
      while (!database.turn().tryAcquire(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        checkPatience(deadline, giveUp, null);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SyncCancelledException("Interrupted while waiting for another sync to finish.");
    }
  }

  private static Ledger lock(
      Database database, Session session, Deadline deadline, LongSupplier giveUp)
      throws SQLException {
    while (true) {
      try {
        session.begin();
        Ledger ledger = database.ledgers().lock(session.connection());
        database.lastLockedAt = System.nanoTime();
        return ledger;
      } catch (SQLException e) {
        if (database.dialect().transactions().classify(e) != Failure.BUSY) {
          throw e;
        }
        session.rollback();
        checkPatience(deadline, giveUp, e);
      }
    }
  }

  private static void checkPatience(
      Deadline deadline, LongSupplier giveUp, @Nullable SQLException cause) {
    deadline.check();
    if (System.nanoTime() - giveUp.getAsLong() > 0) {
      throw new SyncBusyException(
          "Another sync or an open transaction has kept this database busy for "
              + MAX_WAIT.toSeconds()
              + " s. Try again once it has ended.",
          cause,
          false);
    }
  }

  public Connection connection() {
    return session.connection();
  }

  public Database database() {
    return database;
  }

  /** Returns the ledger, whose changes commit with this transaction. */
  public Ledger ledger() {
    return ledger;
  }

  /** Reads the catalog anew. Tracking changes only under the lock, so it agrees with the ledger. */
  public KnownSchema settledSchema() throws SQLException {
    database.forgetSchema();
    return database.schema(connection());
  }

  public long now() {
    return database.clock().millis();
  }

  /** Returns this transaction's tick, issuing it if this is the first to ask. */
  public Dot dot() {
    if (dot == null || !dot.replica().equals(ledger.id)) {
      if (dot == null) {
        ledger.tick++;
      }
      dot = new Dot(ledger.id, ledger.tick);
    }
    return dot;
  }

  /** Returns the revision that the ledger will have once this has committed. */
  public long nextRevision() {
    return nextRevision;
  }

  /** Returns a number that this transaction has not given before. */
  long nextSerial() {
    return ++serial;
  }

  public boolean hasTicked() {
    return dot != null;
  }

  /** Notes a version that no other replica has. */
  public void noteAuthored() {
    authored = true;
  }

  public boolean hasAuthored() {
    return authored;
  }

  /** Keeps this transaction's writes to one table, or to none, out of the pending log. */
  public void mute(@Nullable Capture capture) throws SQLException {
    if (muted == null ? capture != null : (capture == null || capture.id() != muted.id())) {
      database.dialect().transactions().mute(connection(), capture);
      muted = capture;
      flagWasSet = true;
    }
  }

  /** Runs writes that either all take effect or, if the rows are to blame, none. */
  public void atomically(Transactions.Writes writes) throws SQLException {
    Transactions transactions = database.dialect().transactions();
    flagWasSet = false;
    try {
      transactions.atomically(connection(), writes);
    } catch (SQLException e) {
      if (flagWasSet && transactions.classify(e).blamesRows()) {
        // Undoing the writes may or may not have undone the flag.
        transactions.mute(connection(), muted);
      }
      throw e;
    }
  }

  /** Has the commit survive a crash, since another replica is about to rely on it. */
  public void makeDurable() {
    durable = true;
  }

  /** Issues the tick and gives it its stamp, as the commit would. */
  void stamp() throws SQLException {
    if (!stamped) {
      dot();
      database.ledgers().history().add(connection(), ledger, now());
      stamped = true;
    }
  }

  public void commit() throws SQLException {
    if (!database.dialect().transactions().muteEndsAtCommit()) {
      mute(null);
    }
    if (dot != null) {
      stamp();
    }
    ledger.revision = nextRevision;
    database.ledgers().write(connection(), ledger);
    session.commit();
    if (durable) {
      database.dialect().transactions().flush(connection());
    }
  }

  @Override
  public void close() throws SQLException {
    try {
      session.close();
    } finally {
      database.turn().release();
    }
  }
}
