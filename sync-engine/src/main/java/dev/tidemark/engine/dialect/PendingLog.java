package dev.tidemark.engine.dialect;

import dev.tidemark.api.schema.Column;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Reads and empties one table's pending log. Thread-safe. Reads never wait for open writers. */
public class PendingLog {
  private static final int FETCH_ROWS = 10_000;

  private final Syntax syntax;
  private final Capture capture;
  private final Layout logged;
  private final Layout whole;
  private final String entryId;
  private final Map<String, String> statements = new ConcurrentHashMap<>();

  /**
   * Creates the statements of a log.
   *
   * @param entryId the SQL of a column, hidden or not, that tells the log's entries apart
   */
  public PendingLog(Dialect dialect, Capture capture, String entryId) {
    this.syntax = dialect.syntax();
    this.capture = capture;
    this.logged = new Layout(dialect, capture.log(), capture.logValueColumns());
    this.whole = new Layout(dialect, capture.log(), capture.log().columnNames());
    this.entryId = entryId;
  }

  /** Returns the capture whose log this is. */
  public final Capture capture() {
    return capture;
  }

  /** Returns whether there is any committed entry. */
  public boolean hasEntries(Connection connection) throws SQLException {
    String sql = sql("any", () -> syntax.limit(DSL.selectOne().from(log()), 1));
    return Jdbc.queryLong(connection, sql) != 0;
  }

  /**
   * Streams the committed entries, and this transaction's own, in the order of their keys. The
   * visitor may run other statements, on this connection too.
   */
  public void scan(Connection connection, Visitor visitor) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql("scan", this::scanQuery))) {
      statement.setFetchSize(FETCH_ROWS);
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          Object id = readEntryId(rows, 1);
          int operation = rows.getInt(2);
          long time = rows.getLong(3);
          boolean exists = rows.getInt(4) == 1;
          visitor.entry(id, operation, time, exists, logged.read(rows, 5));
        }
      }
    }
  }

  /** Reads an entry's id, for {@link #delete}. */
  protected Object readEntryId(ResultSet rows, int index) throws SQLException {
    return rows.getLong(index);
  }

  /** Deletes exactly these entries, which another connection may have read. */
  public void delete(Connection connection, List<Object> ids) throws SQLException {
    String sql =
        sql(
            "delete",
            () ->
                syntax.render(
                    "delete from {0} where " + entryId + " = ?",
                    syntax.name(capture.log().name())));
    Jdbc.batch(connection, sql, ids, (statement, id) -> statement.setObject(1, id));
  }

  /**
   * Appends entries as a trigger would, each with a value for every column of the capture's log.
   */
  public void append(Connection connection, List<@Nullable Object[]> entries) throws SQLException {
    String sql =
        sql(
            "append",
            () ->
                syntax.render(
                    DSL.insertInto(syntax.table(capture.log().name()))
                        .columns(whole.fields())
                        .values(whole.placeholders())));
    Jdbc.batch(connection, sql, entries, (statement, entry) -> whole.bind(statement, 1, entry));
  }

  /** Returns the log under the alias {@code l}, as queries read it. */
  protected org.jooq.Table<?> log() {
    return syntax.table(capture.log().name()).as("l");
  }

  /** Returns the host's table under the alias {@code t}, as the scan looks keys up in it. */
  protected org.jooq.Table<?> table() {
    return syntax.table(capture.table().name()).as("t");
  }

  /** Returns a statement, which is rendered the first time that its name is asked for. */
  protected final String sql(String name, Supplier<String> render) {
    return statements.computeIfAbsent(name, _ -> render.get());
  }

  /** Returns the query of each entry's id, operation, time, whether its row exists, and values. */
  protected String scanQuery() {
    List<Condition> sameKey = new ArrayList<>();
    List<Field<Object>> order = new ArrayList<>();
    for (int i = 0; i < capture.logKeyColumns().size(); i++) {
      Column column = capture.table().keyColumns().get(i);
      Field<Object> held = Syntax.field("t", column.name());
      Field<Object> key = Syntax.field("l", logged.names().get(i));
      sameKey.add(held.eq(key).and(syntax.identical(column, held, key)));
      order.add(key);
    }
    Field<Object> operation = Syntax.field("l", Capture.OPERATION);
    List<Field<?>> fields = new ArrayList<>();
    fields.add(DSL.field("{0}." + entryId, DSL.name("l")));
    fields.add(operation);
    fields.add(Syntax.field("l", Capture.TIME));
    fields.add(
        DSL.field(
            "case when {0} = 0 then 1 when {1} then 1 else 0 end",
            operation, DSL.exists(DSL.selectOne().from(table()).where(sameKey))));
    fields.addAll(logged.selected("l"));
    return syntax.render(DSL.select(fields).from(log()).orderBy(order));
  }

  /** Receives the entries of a log. */
  @FunctionalInterface
  public interface Visitor {
    /**
     * Takes one entry.
     *
     * @param exists whether the table now holds exactly this key; read only for an insert or delete
     * @param values the key, and then the watched columns
     */
    void entry(Object id, int operation, long time, boolean exists, @Nullable Object[] values)
        throws SQLException;
  }
}
