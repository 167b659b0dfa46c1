package dev.tidemark.sqlserver;

import static dev.tidemark.sqlserver.SqlServerSyntax.TSQL;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Dialect;
import dev.tidemark.engine.dialect.Layout;
import dev.tidemark.engine.dialect.PendingLog;
import dev.tidemark.engine.dialect.Syntax;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.UUID;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.QueryPart;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * Reads a pending log without waiting for its writers.
 *
 * <p>Under SNAPSHOT, or with READ_COMMITTED_SNAPSHOT on, a plain query does that. Otherwise it
 * would stop at an open writer's entry, so READPAST steps over those.
 */
final class SqlServerPendingLog extends PendingLog {
  /** The log's key. It is no identity, which would change the host's {@code @@IDENTITY}. */
  static final Column ENTRY_ID = Column.of("entry_id", ColumnType.of(ValueKind.UUID), false);

  // READPAST steps over row locks only. A table takes one of ROWLOCK and READCOMMITTEDLOCK.
  private static final String PAST_WRITERS = "readpast, rowlock";
  private static final int LOGS_PER_QUERY = 100;

  private final Dialect dialect;
  private final Layout logged;
  private final SetStatement delete;

  SqlServerPendingLog(Dialect dialect, Capture capture) {
    super(dialect, capture, ENTRY_ID.name());
    this.dialect = dialect;
    this.logged = new Layout(dialect, capture.log(), capture.logValueColumns());
    this.delete = delete(capture.log().name());
  }

  /** Returns the statement that deletes a log's entries by their ids. */
  private static SetStatement delete(TableName log) {
    return new SetStatements(
            new TableSchema(log, List.of(ENTRY_ID), List.of(ENTRY_ID.name()), List.of(), List.of()))
        .delete();
  }

  /** Returns the positions of the logs that hold committed entries. */
  static BitSet withEntries(Connection connection, List<PendingLog> logs) throws SQLException {
    BitSet found = new BitSet();
    for (int from = 0; from < logs.size(); from += LOGS_PER_QUERY) {
      List<String> plain = new ArrayList<>();
      List<String> past = new ArrayList<>();
      for (int i = from; i < Math.min(logs.size(), from + LOGS_PER_QUERY); i++) {
        SqlServerPendingLog log = (SqlServerPendingLog) logs.get(i);
        String select = "select " + i + " where exists (select 1 from ";
        plain.add(select + log.sql("plain", () -> TSQL.render(TSQL.name(log.name()))) + ")");
        past.add(select + log.sql("past", () -> TSQL.render(log.pastWriters())) + ")");
      }
      String versioned = String.join(" union all ", plain);
      Batches.query(
          connection,
          // Outside a transaction, a sync always reads under SNAPSHOT.
          connection.getAutoCommit()
              ? versioned
              : withoutWaiting(versioned, String.join(" union all ", past)),
          row -> found.set(row.getInt(1)));
    }
    return found;
  }

  @Override
  public boolean hasEntries(Connection connection) throws SQLException {
    return withEntries(connection, List.of(this)).get(0);
  }

  @Override
  protected String scanQuery() {
    return withoutWaiting(super.scanQuery(), lockingScanQuery());
  }

  /**
   * Returns the scan for a session that reads with locks. It cannot tell what was committed of a
   * row that a writer holds, so it leaves that row's entries to the next scan. Only a row that an
   * open transaction has deleted looks absent either way, and is waited for.
   */
  String lockingScanQuery() {
    Capture capture = capture();
    List<Condition> equal = new ArrayList<>();
    List<Condition> identical = new ArrayList<>();
    List<Field<Object>> order = new ArrayList<>();
    for (Column column : capture.table().keyColumns()) {
      Field<Object> held = Syntax.field("t", column.name());
      Field<Object> key = Syntax.field("l", capture.logKeyColumns().get(order.size()));
      equal.add(held.eq(key));
      identical.add(held.eq(key).and(TSQL.identical(column, held, key)));
      order.add(key);
    }
    return TSQL.render(
        """
        select {0}, {1}, {2}, case when {1} = 0 then 1 when {3} then 1 else 0 end, {4}
        from {5}
        where case when {6} then 1 when {7} then 0 else 1 end = 1
        order by {8}\
        """,
        Syntax.field("l", ENTRY_ID.name()),
        Syntax.field("l", Capture.OPERATION),
        Syntax.field("l", Capture.TIME),
        rowExists(identical, "readcommittedlock"),
        DSL.list(logged.selected("l")),
        pastWriters(),
        rowExists(equal, PAST_WRITERS),
        rowExists(equal, "nolock"),
        DSL.list(order));
  }

  private QueryPart rowExists(List<Condition> sameKey, String hints) {
    return DSL.sql(
        "exists (select 1 from {0} where {1})",
        TSQL.hinted(capture().table().name(), "t", "forceseek, " + hints), DSL.and(sameKey));
  }

  @Override
  protected Object readEntryId(ResultSet rows, int index) throws SQLException {
    return rows.getObject(index, UUID.class);
  }

  @Override
  public void append(Connection connection, List<@Nullable Object[]> entries) throws SQLException {
    dialect.table(capture().log()).insert(connection, entries);
  }

  @Override
  public void delete(Connection connection, List<Object> ids) throws SQLException {
    delete.run(
        connection,
        ids.stream().<@Nullable Object[]>map(id -> new Object[] {id}).toList(),
        Batches.IGNORE);
  }

  private TableName name() {
    return capture().log().name();
  }

  private QueryPart pastWriters() {
    return TSQL.hinted(name(), "l", PAST_WRITERS);
  }

  private static String withoutWaiting(String versioned, String locking) {
    return """
    if exists (select 1 from sys.databases
        where name = db_name() and is_read_committed_snapshot_on = 1)
      or exists (select 1 from sys.dm_exec_sessions
        where session_id = @@spid and transaction_isolation_level = 5)
    """
        + versioned
        + ";\nelse\n"
        + locking
        + ";";
  }
}
