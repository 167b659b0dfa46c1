package dev.tidemark.h2.internal;

import dev.tidemark.engine.dialect.Capture;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.h2.engine.SessionLocal;
import org.h2.result.SearchRow;
import org.h2.table.Table;
import org.h2.value.DataType;
import org.h2.value.Value;
import org.h2.value.ValueBigint;
import org.h2.value.ValueNull;
import org.h2.value.ValueSmallint;
import org.h2.value.ValueToObjectConverter;
import org.jspecify.annotations.Nullable;

/** Where one table's key lies in its rows and where its log is, until the catalog next changes. */
final class CaptureTarget {
  private static final int FIRST_KEY_COLUMN = 2;

  private final long catalogVersion;
  private final int id;
  private final Table log;
  private final int[] key;
  private final int[] compared;
  private final int[] added;

  /** For each of the log's columns, the host's column whose old value it takes, or -1. */
  private final int[] watched;

  CaptureTarget(SessionLocal session, String schema, String trigger) {
    org.h2.engine.Database database = session.getDatabase();
    this.catalogVersion = database.getModificationMetaId();
    this.id = Integer.parseInt(trigger.substring(trigger.lastIndexOf('_') + 1));
    this.log =
        database
            .getSchema(CaptureTrigger.SCHEMA)
            .getTableOrView(session, "LOG_" + trigger.substring(CaptureTrigger.PREFIX.length()));
    Table table = database.getSchema(schema).findTrigger(trigger).getTable();
    CaptureSettings settings = CaptureSettings.read(log.getComment());
    long keyColumns =
        Stream.of(log.getColumns()).filter(column -> column.getName().startsWith("key_")).count();
    this.key =
        Stream.of(table.getPrimaryKey().getColumns())
            .limit(keyColumns)
            .mapToInt(column -> column.getColumnId())
            .toArray();
    List<org.h2.table.Column> tracked =
        Stream.of(table.getColumns())
            .filter(
                column -> !settings.ignored().contains(column.getName()) && !column.isGenerated())
            // Large objects come last, since comparing them means reading them.
            .sorted(
                Comparator.comparing(
                    column -> DataType.isLargeObject(column.getType().getValueType())))
            .toList();
    // Once a column has gone, one with a new name may be that column renamed.
    boolean onlyAdded = settings.known().stream().allMatch(table::doesColumnExist);
    Predicate<org.h2.table.Column> isNew =
        column -> onlyAdded && !settings.known().contains(column.getName());
    this.compared =
        tracked.stream().filter(isNew.negate()).mapToInt(column -> column.getColumnId()).toArray();
    this.added = tracked.stream().filter(isNew).mapToInt(column -> column.getColumnId()).toArray();
    this.watched =
        Stream.of(log.getColumns())
            .map(column -> settings.logged().get(column.getName()))
            .mapToInt(name ->
                name == null || !table.doesColumnExist(name)
                    ? -1
                    : table.getColumn(name).getColumnId())
            .toArray();
  }

  boolean isStale(SessionLocal session) {
    return session.getDatabase().getModificationMetaId() != catalogVersion;
  }

  boolean isMuted(SessionLocal session) {
    return Muting.covers(session, id);
  }

  boolean hasSameKey(@Nullable Object[] old, @Nullable Object[] row) {
    for (int column : key) {
      if (!Objects.deepEquals(old[column], row[column])) {
        return false;
      }
    }
    return true;
  }

  boolean differs(@Nullable Object[] old, @Nullable Object[] row) throws SQLException {
    return differs(compared, old, row);
  }

  boolean differsInAddedColumns(@Nullable Object[] old, @Nullable Object[] row)
      throws SQLException {
    return differs(added, old, row);
  }

  private static boolean differs(int[] columns, @Nullable Object[] old, @Nullable Object[] row)
      throws SQLException {
    for (int column : columns) {
      if (!same(old[column], row[column])) {
        return true;
      }
    }
    return false;
  }

  private static boolean same(@Nullable Object one, @Nullable Object other) throws SQLException {
    if (one instanceof Blob a && other instanceof Blob b) {
      return a.length() == b.length() && sameBytes(a.getBinaryStream(), b.getBinaryStream());
    } else if (one instanceof Clob a && other instanceof Clob b) {
      // H2 gives a CLOB's "ASCII" stream as UTF-8.
      return a.length() == b.length() && sameBytes(a.getAsciiStream(), b.getAsciiStream());
    }
    return Objects.deepEquals(one, other);
  }

  private static boolean sameBytes(InputStream one, InputStream other) throws SQLException {
    try (one;
        other) {
      for (byte[] part = one.readNBytes(8192); part.length > 0; part = one.readNBytes(8192)) {
        if (!Arrays.equals(part, other.readNBytes(8192))) {
          return false;
        }
      }
      return other.read() < 0;
    } catch (IOException e) {
      throw new SQLException("Could not read a large object", e);
    }
  }

  void append(SessionLocal session, int operation, long time, @Nullable Object[] row) {
    Value[] values = new Value[watched.length];
    values[0] = ValueSmallint.get((short) operation);
    values[1] = ValueBigint.get(time);
    for (int i = FIRST_KEY_COLUMN; i < values.length; i++) {
      int from =
          i - FIRST_KEY_COLUMN < key.length
              ? key[i - FIRST_KEY_COLUMN]
              : operation == Capture.INSERT ? -1 : watched[i];
      // Converted without the column's length, so that a key that was widened since still fits.
      values[i] =
          from < 0
              ? ValueNull.INSTANCE
              : ValueToObjectConverter.objectToValue(session, row[from], Value.UNKNOWN)
                  .convertTo(log.getColumn(i).getType(), session);
    }
    log.lock(session, Table.WRITE_LOCK);
    log.addRow(session, log.createRow(values, SearchRow.MEMORY_CALCULATE));
  }
}
