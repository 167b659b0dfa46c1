package dev.tidemark.postgresql;

import dev.tidemark.engine.dialect.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Tells, without reading any table, that nothing has been committed on the server. Each commit of a
 * write changes the snapshot that the next statement gets.
 *
 * @param text empty in a transaction that has written, which sees more than its snapshot says
 */
record CommitStamp(String text) {

  // A restored or promoted server may repeat a snapshot, but not its time of starting.
  static final String QUERY =
      """
      select case when pg_current_xact_id_if_assigned() is not null then ''
        else concat_ws(' ', pg_current_snapshot(), date_part('epoch', pg_postmaster_start_time()),
          current_database(), current_user, current_schema()) end
      """;

  static CommitStamp read(Connection connection) throws SQLException {
    return Jdbc.query(connection, QUERY, rows -> new CommitStamp(rows.getString(1))).getFirst();
  }

  /** Returns whether what was read just after this stamp is still so at a later one. */
  boolean stillHolds(CommitStamp later) {
    return !text.isEmpty() && equals(later);
  }
}
