package dev.tidemark.postgresql;

import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Failure;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.Transactions;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Every setting is local to its transaction, so a pooled session goes back as it came. */
final class PostgresTransactions implements Transactions {
  // With row security off, a policy that would hide a row is an error. Each statement of a sync has
  // an index to use, whatever the statistics say, and the cost that the planner then gives to the
  // scan of a log must not set off the JIT compiler.
  private static final String SETTINGS =
      """
      set local row_security = off;
      set local extra_float_digits = 3;
      set local enable_seqscan = off;
      set local jit = off;
      """;

  // None of these fixes the snapshot. Pages must come in the order of an index, not out of a sort.
  private static final String SNAPSHOT =
      "set transaction isolation level repeatable read, read only;"
          + SETTINGS
          + "set local enable_sort = off; set local lock_timeout = '5s'";

  // Whoever has waited for the deadlock timeout loses a deadlock, so the sync stops waiting well
  // before. A tick must be on disk before a peer sees it. A client that vanishes must not keep the
  // replica's lock for the two hours that TCP allows by default.
  private static final String WRITE =
      "set transaction isolation level read committed, read write;"
          + SETTINGS
          + """
              set constraints all immediate;
          set local tcp_keepalives_idle = 30; set local tcp_keepalives_interval = 10;
          set local tcp_keepalives_count = 3;
              select set_config('lock_timeout', least(5000, greatest(1, 500
                  * date_part('epoch', current_setting('deadlock_timeout')::interval)))::int::text, true),
                case when current_setting('synchronous_commit') = 'off'
                  then set_config('synchronous_commit', 'on', true) end
          """;

  // "Tidemark" in ASCII.
  private static final long PROVISIONING_LOCK = 0x546964656D61726BL;

  @Override
  public Restore prepare(Connection connection, Access access) throws SQLException {
    if (access == Access.PEEK) {
      return () -> {};
    }
    connection.setAutoCommit(false);
    return () -> connection.setAutoCommit(true);
  }

  @Override
  public void begin(Connection connection, Access access) throws SQLException {
    if (access != Access.PEEK) {
      execute(connection, access == Access.SNAPSHOT ? SNAPSHOT : WRITE);
    }
  }

  @Override
  public void beginDispensable(Connection connection) throws SQLException {
    execute(connection, WRITE + "; set local synchronous_commit = off");
  }

  /** Runs a query that has no index to use, so that it reads each of its tables once. */
  static ResultSet queryByJoin(PreparedStatement query) throws SQLException {
    Connection connection = query.getConnection();
    execute(connection, "set local enable_nestloop = off; set local enable_seqscan = on");
    ResultSet rows = query.executeQuery();
    execute(connection, "set local enable_nestloop to default; set local enable_seqscan = off");
    return rows;
  }

  private static void execute(Connection connection, String statements) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(statements)) {
      statement.execute();
    }
  }

  @Override
  public void mute(Connection connection, @Nullable Capture capture) throws SQLException {
    Jdbc.query(
        connection,
        "select set_config('" + TriggerFunctions.MUTED + "', ?, true)",
        rows -> rows.getString(1),
        capture == null ? "" : String.valueOf(capture.id()));
  }

  @Override
  public boolean muteEndsAtCommit() {
    return true;
  }

  @Override
  public void lockForProvisioning(Connection connection) throws SQLException {
    execute(connection, "select pg_advisory_xact_lock(" + PROVISIONING_LOCK + ")");
  }

  @Override
  public Failure classify(SQLException error) {
    String state = Objects.requireNonNullElse(error.getSQLState(), "");
    Failure standard = Failure.ofState(error);
    if (standard != Failure.OTHER) {
      return standard;
    } else if (state.equals("55P03")) {
      return Failure.BUSY;
    } else if (state.matches("57P0[1235]|25P03")) {
      return Failure.DISCONNECTED;
    }
    // Raised by PL/pgSQL, or a value that is too large for an index.
    return state.startsWith("P0") || state.equals("54000") || refusesRow(error)
        ? Failure.BAD_ROW
        : Failure.OTHER;
  }

  private static boolean refusesRow(SQLException error) {
    ServerErrorMessage message =
        error instanceof PSQLException server ? server.getServerErrorMessage() : null;
    // A host's trigger may raise any state. Types such as tsvector report bad text as a syntax
    // error, though not at a place in a statement.
    return message != null
        && ("exec_stmt_raise".equals(message.getRoutine())
            || ("42601".equals(message.getSQLState())
                && message.getPosition() == 0
                && message.getInternalPosition() == 0));
  }
}
