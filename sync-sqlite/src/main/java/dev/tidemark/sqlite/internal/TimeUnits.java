package dev.tidemark.sqlite.internal;

import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.dialect.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * The unit in which one column counts time. A number's size usually tells, but milliseconds near
 * 1970 look like seconds, and seconds past 2286 like milliseconds. The column's other numbers give
 * those away.
 */
final class TimeUnits {
  private static final long SECONDS_YEAR_10000 = 253_402_300_800L;
  private static final int SAMPLE = 1000;
  private static final int ENOUGH = 20;

  private final TableName table;
  private final String column;
  private volatile @Nullable Sample settled;

  TimeUnits(TableName table, String column) {
    this.table = table;
    this.column = column;
  }

  /** Returns whether a number's size suggests another unit than the column has. */
  boolean isDoubtful(Connection connection, long number) throws SQLException {
    long size = Math.abs(number);
    if (size == 0 || size >= SECONDS_YEAR_10000) {
      return false;
    }
    Sample sample = sample(connection);
    return size < TimeNumber.LEAST_MILLIS
        ? sample.surelyMillis() > 0 || sample.large() >= sample.small()
        : sample.surelyMillis() == 0 && sample.small() >= sample.large();
  }

  SQLException refusalOfKey() {
    return new SQLException(
        "Key column %s of table %s holds both seconds and milliseconds, or numbers that could be either. Store those keys as ISO 8601 text."
            .formatted(column, table));
  }

  private Sample sample(Connection connection) throws SQLException {
    Sample known = settled;
    if (known != null) {
      return known;
    }
    String sql =
        """
        select total(size < %3$s), total(size >= %3$s), total(size >= %4$s)
        from (select abs(%1$s + 0.0) as size from %2$s where typeof(%1$s) = 'integer' and %1$s limit %5$s)\
        """
            .formatted(
                SqliteSyntax.quoted(column),
                SqliteSyntax.quoted(table),
                TimeNumber.LEAST_MILLIS,
                SECONDS_YEAR_10000,
                SAMPLE);
    Sample sample =
        Jdbc.query(
                connection, sql, rows -> new Sample(rows.getInt(1), rows.getInt(2), rows.getInt(3)))
            .getFirst();
    settled = sample.small() + sample.large() >= ENOUGH ? sample : null;
    return sample;
  }

  /** How many of the column's first numbers have each size. */
  private record Sample(int small, int large, int surelyMillis) {}
}
