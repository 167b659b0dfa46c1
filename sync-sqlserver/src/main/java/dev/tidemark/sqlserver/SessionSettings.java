package dev.tidemark.sqlserver;

import static java.util.stream.Collectors.joining;

import dev.tidemark.engine.dialect.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Stream;

/**
 * The settings of a session that a sync depends on. They outlive a transaction, and no pool resets
 * them. They are read from the server, as the driver does not know what was set through SQL.
 *
 * @param options the bits of {@code @@OPTIONS} that {@link Option} lists
 */
record SessionSettings(int isolation, int lockTimeoutMillis, int deadlockPriority, int options) {
  static final int LOCK_TIMEOUT_MILLIS = 5_000;

  private static final int READ_COMMITTED = 2;
  private static final int SNAPSHOT = 5;
  private static final int LOW_PRIORITY = -5;

  // A session that is not listed reads as zeros, which stand for the defaults.
  static SessionSettings of(Connection connection) throws SQLException {
    int mask = Stream.of(Option.values()).mapToInt(option -> option.bit).sum();
    return Jdbc.query(
            connection,
            """
            select max(transaction_isolation_level), @@lock_timeout, max(deadlock_priority), @@options
            from sys.dm_exec_sessions where session_id = @@spid\
            """,
            row ->
                new SessionSettings(
                    row.getInt(1), row.getInt(2), row.getInt(3), row.getInt(4) & mask))
        .getFirst();
  }

  /** Returns the settings under which a sync runs. */
  static SessionSettings forSync(boolean snapshot) {
    int options =
        Stream.of(Option.values())
            .filter(option -> option.needed)
            .mapToInt(option -> option.bit)
            .sum();
    return new SessionSettings(
        snapshot ? SNAPSHOT : READ_COMMITTED, LOCK_TIMEOUT_MILLIS, LOW_PRIORITY, options);
  }

  /** Returns the batch that changes a session from other settings to these. */
  String replacing(SessionSettings other) {
    String level =
        switch (isolation) {
          case 1 -> "read uncommitted";
          case 3 -> "repeatable read";
          case 4 -> "serializable";
          case SNAPSHOT -> "snapshot";
          default -> "read committed";
        };
    return "set transaction isolation level "
        + level
        + "; set lock_timeout "
        + lockTimeoutMillis
        + "; set deadlock_priority "
        + deadlockPriority
        + ";"
        + Stream.of(Option.values())
            .filter(option -> ((options ^ other.options) & option.bit) != 0)
            .map(option -> " set " + option + ((options & option.bit) == 0 ? " off;" : " on;"))
            .collect(joining());
  }

  /** The options that would hide counts, cut values short, misread names or end transactions. */
  private enum Option {
    ANSI_WARNINGS(8, true),
    ANSI_PADDING(16, true),
    ANSI_NULLS(32, true),
    QUOTED_IDENTIFIER(256, true),
    NOCOUNT(512, false),
    XACT_ABORT(16384, false);

    private final int bit;
    private final boolean needed;

    Option(int bit, boolean needed) {
      this.bit = bit;
      this.needed = needed;
    }
  }
}
