package dev.tidemark.sqlite.internal;

import dev.tidemark.engine.dialect.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/**
 * What was so when a table's triggers were made.
 *
 * @param zone the JVM's time zone, in which milliseconds in its key have been read
 * @param keepsKeys whether it has since been written under another unique index; see {@link
 *     KeptKeys}
 */
record Captured(String zone, boolean keepsKeys) {
  static final String CREATE =
      "create table if not exists "
          + TrackingNames.CAPTURED
          + " (id integer primary key, name, zone, unique_indexes, last_object, keeps_keys)";

  /** Returns them by the names of their tables. */
  static Map<String, Captured> read(Connection connection) throws SQLException {
    Map<String, Captured> all = new HashMap<>();
    Jdbc.query(
            connection,
            "select name, zone, keeps_keys from " + TrackingNames.CAPTURED,
            rows ->
                Map.entry(rows.getString(1), new Captured(rows.getString(2), rows.getBoolean(3))))
        .forEach(entry -> all.put(entry.getKey(), entry.getValue()));
    return all;
  }
}
