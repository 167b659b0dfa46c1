package dev.tidemark.h2.internal;

import java.sql.Connection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.h2.engine.DbObject;
import org.h2.engine.Right;
import org.h2.engine.SessionLocal;
import org.h2.expression.ExpressionVisitor;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.db.Store;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.h2.schema.Sequence;
import org.h2.table.Table;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * What a sync needs of H2 and cannot get through SQL without committing or being an administrator.
 * An empty schema name, which Oracle mode makes null, stands for the session's.
 */
public final class Routines {
  public static final int PASS = 0;
  public static final int RESERVE = 1;
  public static final int RESTART = 2;
  public static final int COUNT_USERS = 3;

  // The count of catalog changes starts again when a database is reopened.
  private static final Map<Object, UUID> OPENINGS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private Routines() {}

  static SessionLocal session(Connection connection) {
    return (SessionLocal) ((JdbcConnection) connection).getSession();
  }

  public static String catalogStamp(Connection connection) {
    org.h2.engine.Database database = session(connection).getDatabase();
    return OPENINGS.computeIfAbsent(database, _ -> UUID.randomUUID())
        + " "
        + database.getModificationMetaId();
  }

  /** Returns the names of the pending logs in which the session may see entries. */
  public static String[] filledLogs(Connection connection) {
    return Logs.thatHoldRows(session(connection));
  }

  public static int flush(Connection connection) {
    Store store = session(connection).getDatabase().getStore();
    store.flush();
    if (store.getMvStore().isPersistent()) {
      // A flush finds nothing to do if the background writer has begun. This waits for it to end.
      store.getMvStore().executeFilestoreOperation(() -> {});
    }
    return 0;
  }

  /** Sets the session's lock time-out. The SET statement would count as a change of the catalog. */
  public static int limitWaits(Connection connection, int millis) {
    session(connection).setLockTimeout(millis);
    return 0;
  }

  /** Keeps this transaction's writes out of the log of the capture with an id, or of none for 0. */
  public static int mute(Connection connection, int id) {
    Muting.set(session(connection), id);
    return 0;
  }

  /**
   * Gives a row's columns other values, with its constraints but without its triggers. Only a user
   * who may sync can do so.
   */
  public static int overwrite(
      Connection connection, String schema, String name, long rowId, Value... columnsAndValues) {
    SessionLocal session = session(connection);
    table(session, CaptureTrigger.SCHEMA, "REPLICA", Right.UPDATE);
    Table table = table(session, schema, name, Right.UPDATE);
    table.lock(session, Table.WRITE_LOCK);
    Row old = table.getRow(session, rowId);
    Row row = table.createRow(old.getValueList().clone(), SearchRow.MEMORY_CALCULATE);
    for (int i = 0; i < columnsAndValues.length; i += 2) {
      row.setValue(
          table.getColumn(columnsAndValues[i].getString()).getColumnId(), columnsAndValues[i + 1]);
    }
    table.convertUpdateRow(session, row, true);
    table.updateRow(session, old, row);
    table.getConstraints().forEach(constraint -> constraint.checkRow(session, table, old, row));
    return 0;
  }

  /** Returns how many sessions wait for a lock that this one holds. */
  public static long blocksOthers(Connection connection) {
    SessionLocal session = session(connection);
    return Stream.of(session.getDatabase().getSessions(false))
        .filter(other -> other.getBlockingSessionId() == session.getId())
        .count();
  }

  /** Waits for the transactions that have written to a table to end. */
  public static int awaitWriters(Connection connection, String schema, String name) {
    SessionLocal session = session(connection);
    Table table = table(session, schema, name, Right.SCHEMA_OWNER);
    table.lock(session, Table.EXCLUSIVE_LOCK);
    return 0;
  }

  public static long estimateRows(Connection connection, String schema, String name) {
    SessionLocal session = session(connection);
    return table(session, schema, name, Right.SELECT).getRowCountApproximation(session);
  }

  public static long storedBytes(Connection connection, String schema, String name) {
    SessionLocal session = session(connection);
    Table table = table(session, schema, name, Right.SELECT);
    session.getDatabase().getStore().flush();
    return table.getDiskSpaceUsed(true, false);
  }

  /**
   * Moves the sequence behind a column, and returns the number that it would have given next; or
   * counts the tables that draw from it.
   */
  public static long moveCounter(
      Connection connection, String schema, String name, String columnName, int how, long value) {
    SessionLocal session = session(connection);
    Sequence sequence =
        sequenceOf(table(session, schema, name, Right.INSERT).getColumn(columnName));
    if (how == COUNT_USERS) {
      return countUsers(session, sequence);
    }
    long next;
    synchronized (sequence) {
      next = sequence.getBaseValue();
      long step = sequence.getIncrement();
      long wanted =
          switch (how) {
            case RESERVE -> next + value * step;
            case RESTART -> value;
            default -> (step > 0 ? value >= next : value <= next) ? value + step : next;
          };
      if (wanted == next
          || (how == PASS
              && (wanted > sequence.getMaxValue() || wanted < sequence.getMinValue()))) {
        return next;
      }
      sequence.modify(wanted, null, null, null, null, null, null);
    }
    sequence.flush(session);
    return next;
  }

  private static long countUsers(SessionLocal session, Sequence sequence) {
    if (sequence.getBelongsToTable()) {
      return 1;
    }
    return session.getDatabase().getAllTablesAndViews().stream()
        .filter(table -> {
          HashSet<DbObject> used = new HashSet<>();
          table.addDependencies(used);
          return used.contains(sequence);
        })
        .count();
  }

  private static Sequence sequenceOf(org.h2.table.Column column) {
    if (column.getSequence() != null) {
      return column.getSequence();
    }
    HashSet<DbObject> used = new HashSet<>();
    column
        .getEffectiveDefaultExpression()
        .isEverything(ExpressionVisitor.getDependenciesVisitor(used));
    return used.stream()
        .filter(Sequence.class::isInstance)
        .map(Sequence.class::cast)
        .findFirst()
        .orElseThrow();
  }

  private static Table table(
      SessionLocal session, @Nullable String schema, String name, int right) {
    Table table =
        session
            .getDatabase()
            .getSchema(schema == null || schema.isEmpty() ? session.getCurrentSchemaName() : schema)
            .getTableOrView(session, name);
    session.getUser().checkTableRight(table, right);
    return table;
  }
}
