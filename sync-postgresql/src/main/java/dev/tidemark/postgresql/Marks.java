package dev.tidemark.postgresql;

import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;

/**
 * The ids of the tables whose logs may have entries, so that a sync need not look into each log.
 * Each transaction appends its own mark, once for each table, and so waits for no other.
 */
final class Marks {
  static final String TABLE = PostgresDdl.SCHEMA + ".marks";

  private Marks() {}

  /** Returns the PL/pgSQL that marks a table, unless this transaction has. */
  static String once(Capture capture) {
    return """
    if (pg_catalog.current_setting('%1$s', true) operator(pg_catalog.=) 'on') is not true then
        %2$s;
        perform pg_catalog.set_config('%1$s', 'on', true);
      end if;\
    """
        .formatted(setting(capture), add(capture));
  }

  static String add(Capture capture) {
    return "insert into %s select %s".formatted(TABLE, capture.id());
  }

  static String isSet(Capture capture) {
    return "exists (select from %s where table_id = %s)".formatted(TABLE, capture.id());
  }

  static String remove(Capture capture) {
    return "delete from %s where table_id = %s".formatted(TABLE, capture.id());
  }

  /**
   * Returns the statement that replaces a table's marks by one, if a condition holds. Its one
   * snapshot shows the entries of every mark that it shows.
   */
  static String replace(Capture capture, String condition) {
    return "with gone as (%s), kept as (%s where %s) select set_config('%s', '', true)"
        .formatted(remove(capture), add(capture), condition, setting(capture));
  }

  static Set<Integer> read(Connection connection) throws SQLException {
    return Set.copyOf(
        Jdbc.query(connection, "select distinct table_id from " + TABLE, rows -> rows.getInt(1)));
  }

  // It ends with the transaction, and is undone with the mark by a rollback to a savepoint.
  private static String setting(Capture capture) {
    return "tidemark.marked_" + capture.id();
  }
}
