package dev.tidemark.postgresql;

import static dev.tidemark.postgresql.PostgresSyntax.SQL;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tidemark.api.schema.Column;
import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Dialect;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.Layout;
import dev.tidemark.engine.dialect.PendingLog;
import dev.tidemark.engine.dialect.Syntax;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.QueryPart;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * A pending log: a heap without an index. An entry is known by its place in the heap, which it
 * keeps because it is never updated, and because VACUUM FULL waits for whoever has read the log.
 */
final class PostgresLog extends PendingLog {
  private static final int FEW_LOGS = 4;
  // A statement locks each log that it probes, and the server's table of locks is finite.
  private static final int LOGS_AT_ONCE = 500;

  // A longer list is probably not a seal's last, and looking for a live entry gets dearer with
  // each.
  private static final int LAST_DELETE_ROWS = 5_000;

  private final Layout logged;
  private final Relation relation;
  private final String name;
  private volatile @Nullable QueryPart target;

  PostgresLog(Dialect dialect, Capture capture) {
    super(dialect, capture, "ctid");
    this.logged = new Layout(dialect, capture.log(), capture.logValueColumns());
    this.relation = new Relation(capture.table().name());
    this.name = SQL.quoted(capture.log().name());
  }

  /** Probes only the logs that are marked. */
  static BitSet withEntries(Connection connection, List<PendingLog> logs) throws SQLException {
    // Each probe asks for its own mark. Among many logs it pays to read the marks beforehand.
    Set<Integer> ids = logs.size() > FEW_LOGS ? Marks.read(connection) : null;
    int[] marked =
        IntStream.range(0, logs.size())
            .filter(i -> ids == null || ids.contains(logs.get(i).capture().id()))
            .toArray();
    BitSet found = new BitSet();
    for (int first = 0; first < marked.length; first += LOGS_AT_ONCE) {
      String sql =
          Arrays.stream(marked, first, Math.min(marked.length, first + LOGS_AT_ONCE))
              .mapToObj(i -> ((PostgresLog) logs.get(i)).probe(i))
              .collect(joining(" union all "));
      Jdbc.query(connection, sql, rows -> rows.getInt(1)).forEach(found::set);
    }
    return found;
  }

  private String probe(int position) {
    return "(select %s from %s where %s limit 1)".formatted(position, name, Marks.isSet(capture()));
  }

  @Override
  public void append(Connection connection, List<@Nullable Object[]> entries) throws SQLException {
    super.append(connection, entries);
    Jdbc.execute(connection, Marks.add(capture()));
  }

  @Override
  public void scan(Connection connection, Visitor visitor) throws SQLException {
    if (target == null) {
      target = relation.aliased(connection);
    }
    AtomicBoolean missedRow = new AtomicBoolean();
    super.scan(
        connection,
        (id, operation, time, exists, values) -> {
          if (!exists) {
            missedRow.setPlain(true);
          }
          visitor.entry(id, operation, time, exists, values);
        });
    if (missedRow.getPlain()) {
      relation.checkNotRewritten(connection, false);
    }
  }

  @Override
  protected String scanQuery() {
    List<Condition> sameKey = new ArrayList<>();
    List<Field<Object>> order = new ArrayList<>();
    List<Field<Object>> ties = new ArrayList<>();
    List<Column> keyColumns = capture().table().keyColumns();
    for (int i = 0; i < keyColumns.size(); i++) {
      Column column = keyColumns.get(i);
      Field<Object> held = Syntax.field("t", column.name());
      Field<Object> key = Syntax.field("l", logged.names().get(i));
      sameKey.add(held.eq(key).and(SQL.identical(column, held, key)));
      order.add(key);
      if (PostgresSyntax.mayIgnoreCase(column)) {
        ties.add(PostgresSyntax.bytewise(key));
      }
    }
    order.addAll(ties);
    // The offset keeps the planner from hashing the whole table instead of looking keys up.
    return SQL.render(
        "select tidsend(l.ctid), {0}, {1},"
            + " ({0} = 0 or exists (select from {2} where {3} offset 0))::int, {4}"
            + " from {5} order by {6}",
        Syntax.field("l", Capture.OPERATION),
        Syntax.field("l", Capture.TIME),
        requireNonNull(target),
        DSL.and(sameKey),
        DSL.list(logged.selected("l")),
        DSL.sql("{0} l", DSL.raw(name)),
        DSL.list(order));
  }

  /** Packs the page and the slot into one number. */
  @Override
  protected Object readEntryId(ResultSet rows, int index) throws SQLException {
    long place = 0;
    for (byte part : rows.getBytes(index)) {
      place = place << 8 | (part & 0xFF);
    }
    return place;
  }

  @Override
  public void delete(Connection connection, List<Object> ids) throws SQLException {
    StringBuilder places = new StringBuilder("{");
    for (Object id : ids) {
      long place = (Long) id;
      places.append(places.length() > 1 ? ",\"(" : "\"(");
      places.append(place >>> 16).append(',').append(place & 0xFFFF).append(")\"");
    }
    String remain = ids.size() < LAST_DELETE_ROWS ? "exists (select from " + name + ")" : "true";
    String sql =
        sql(
            remain,
            () ->
                "delete from %s where ctid = any((select ?::text::tid[])::tid[]); %s"
                    .formatted(name, Marks.replace(capture(), remain)));
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setString(1, places.append('}').toString());
      statement.execute();
    }
  }
}
