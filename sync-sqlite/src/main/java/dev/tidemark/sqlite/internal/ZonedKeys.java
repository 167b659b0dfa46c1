package dev.tidemark.sqlite.internal;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Keys that hold a time as the driver's milliseconds. It reads them in the JVM's time zone, so in
 * another zone they would name other rows than the replicas know.
 */
final class ZonedKeys {
  private ZonedKeys() {}

  /** Returns what makes a sync provision the table again, and so check it, in another zone. */
  static String revision(TableSchema table) {
    return columns(table).isEmpty() ? "" : " in " + TimeNumber.driverZone();
  }

  static Optional<String> problem(Connection connection, TableSchema table, Captured captured)
      throws SQLException {
    ZoneId now = TimeNumber.driverZone();
    if (ZoneId.of(captured.zone()).getRules().equals(now.getRules())) {
      return Optional.empty();
    }
    for (Column column : columns(table)) {
      String name = SqliteSyntax.quoted(column.name());
      String sql =
          "select 1 from %s where typeof(%s) = 'integer' and %s limit 1"
              .formatted(SqliteSyntax.quoted(table.name()), name, inMillis(column.kind(), name));
      if (Jdbc.queryLong(connection, sql) == 1) {
        return Optional.of(
            ("Key column %s of table %s holds milliseconds, which were synced in the time zone %s and would be other keys in %s."
                    + " Go back to that zone, change the keys to ISO 8601 text, and sync.")
                .formatted(column.name(), table.name(), captured.zone(), now));
      }
    }
    return Optional.empty();
  }

  // A date at midnight in UTC is read as that date in any zone.
  private static String inMillis(ValueKind kind, String column) {
    return switch (kind) {
      case TIME -> "1";
      case DATE ->
          "abs(%1$s) >= %2$s and %1$s %% 86400000".formatted(column, TimeNumber.LEAST_MILLIS);
      default -> "abs(%s) >= %s".formatted(column, TimeNumber.LEAST_MILLIS);
    };
  }

  private static List<Column> columns(TableSchema table) {
    Set<ValueKind> local = Set.of(ValueKind.DATE, ValueKind.TIME, ValueKind.TIMESTAMP);
    return table.keyColumns().stream().filter(column -> local.contains(column.kind())).toList();
  }
}
