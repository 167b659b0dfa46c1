package dev.tidemark.postgresql;

import static dev.tidemark.postgresql.PostgresSyntax.SQL;

import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.KeyCounter;
import dev.tidemark.engine.dialect.Syntax;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jooq.QueryPart;
import org.jooq.impl.DSL;

/** The sequence from which an identity column, or a default of {@code nextval}, draws. */
final class Sequence implements KeyCounter {
  // More numbers than the host can draw between the read and the write of one statement.
  private static final long SAFE_JUMP = 10_000;

  private static final String DEFINITION =
      """
      select s.seqrelid::regclass::text, s.seqincrement, s.seqmin, s.seqmax
      from pg_attribute a
        left join pg_attrdef f on f.adrelid = a.attrelid and f.adnum = a.attnum
        join pg_sequence s on s.seqrelid = coalesce(
          (select d.refobjid from pg_depend d
           where d.classid = 'pg_attrdef'::regclass and d.objid = f.oid
             and d.refclassid = 'pg_class'::regclass and d.refobjid <> a.attrelid),
          pg_get_serial_sequence(a.attrelid::regclass::text, a.attname)::regclass)
      where a.attrelid = ?::text::regclass and a.attname = ?::name
      """;

  private final TableName table;
  private final String column;

  Sequence(TableName table, String column) {
    this.table = table;
    this.column = column;
  }

  /** Moves it by whole steps, so that replicas which draw odd and even numbers go on doing so. */
  void movePastRows(Connection connection, QueryPart target) throws SQLException {
    Definition sequence = definition(connection);
    String query =
        "select greatest(0, floor(((select {0}({1}) from {2} where {1} between ? and ?)::numeric"
            + " - last_value) / ?) + (not is_called)::int)::bigint,"
            + " last_value, is_called from {3}";
    String sql =
        SQL.render(
            query,
            DSL.raw(sequence.step() > 0 ? "max" : "min"),
            Syntax.field("t", column),
            target,
            DSL.raw(sequence.name()));
    Lag lag =
        Jdbc.query(
                connection,
                sql,
                rows -> new Lag(rows.getLong(1), rows.getLong(2), rows.getBoolean(3)),
                sequence.min(),
                sequence.max(),
                sequence.step())
            .getFirst();
    if (lag.draws() == 0) {
      return;
    }
    // Drawing cannot go backwards, whatever the host does meanwhile. Setting could.
    long last = lag.value() + (lag.draws() - (lag.drawn() ? 0 : 1)) * sequence.step();
    String move =
        """
        select case when draws > %s then setval(?::text::regclass, goal)
          else (select count(nextval(?::text::regclass)) from generate_series(1, draws)) end
        from (select goal, ((goal::numeric - last_value) / ?)::bigint + (not is_called)::int draws
          from %s, (select ?::bigint goal) g) s
        """
            .formatted(SAFE_JUMP, sequence.name());
    Jdbc.queryLong(connection, move, sequence.name(), sequence.name(), sequence.step(), last);
  }

  @Override
  public long peek(Connection connection) throws SQLException {
    return next(connection, rising(connection));
  }

  @Override
  public long reserve(Connection connection, long numbers) throws SQLException {
    Definition sequence = rising(connection);
    // Only an ALTER locks a sequence against nextval, which it does until the transaction ends.
    alter(connection, sequence, "increment by " + sequence.step());
    long first = next(connection, sequence);
    long steps = -Math.floorDiv(-numbers, sequence.step());
    long next = Math.addExact(first, Math.multiplyExact(steps, sequence.step()));
    alter(connection, sequence, "restart with " + next);
    return first;
  }

  @Override
  public boolean isShared(Connection connection) throws SQLException {
    String users =
        "select count(*) from pg_depend where classid = 'pg_attrdef'::regclass and refclassid = 'pg_class'::regclass and refobjid = ?::text::regclass";
    return Jdbc.queryLong(connection, users, definition(connection).name()) > 1;
  }

  @Override
  public boolean keepsToRange() {
    return true;
  }

  @Override
  public void restart(Connection connection, long next) throws SQLException {
    alter(connection, rising(connection), "restart with " + next);
  }

  private static void alter(Connection connection, Definition sequence, String change)
      throws SQLException {
    Jdbc.execute(connection, "alter sequence " + sequence.name() + " " + change);
  }

  private static long next(Connection connection, Definition sequence) throws SQLException {
    return Jdbc.queryLong(
        connection,
        "select last_value + is_called::int * ? from " + sequence.name(),
        sequence.step());
  }

  private Definition rising(Connection connection) throws SQLException {
    Definition sequence = definition(connection);
    if (sequence.step() < 0) {
      throw new SQLException(
          "The key of table %s counts downwards, so no range of it can be given out."
              .formatted(table));
    }
    return sequence;
  }

  // Read each time: ALTER SEQUENCE is no change of the catalog that the engine would notice.
  private Definition definition(Connection connection) throws SQLException {
    List<Definition> found =
        Jdbc.query(
            connection,
            DEFINITION,
            rows ->
                new Definition(
                    rows.getString(1), rows.getLong(2), rows.getLong(3), rows.getLong(4)),
            SQL.quoted(table),
            column);
    if (found.isEmpty()) {
      throw new SQLException("Column " + column + " of table " + table + " has no sequence.");
    }
    return found.getFirst();
  }

  /** A sequence, with its name as the server quotes it. */
  private record Definition(String name, long step, long min, long max) {}

  /** How many draws a sequence is behind the rows, and where it stands. */
  private record Lag(long draws, long value, boolean drawn) {}
}
