package dev.tidemark.sqlite.internal;

import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Dialect;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.PendingLog;
import dev.tidemark.engine.dialect.SqlTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A pending log, whose mark goes with its last entry. */
final class SqliteLog extends PendingLog {
  private static final int LOOKED_UP_AT_ONCE = 1000;

  private final SqlTable keys;

  /** Takes the statements of the host's table, with its key alone. */
  SqliteLog(Dialect dialect, Capture capture, SqlTable keys) {
    super(dialect, capture, "_rowid_");
    this.keys = keys;
  }

  /** A key that has left the table in one stored form may still be there in another. */
  @Override
  public void scan(Connection connection, Visitor visitor) throws SQLException {
    if (SqliteTable.mappings(keys.key()).stream().noneMatch(SqliteMapping::hasVariants)) {
      super.scan(connection, visitor);
      return;
    }
    List<Entry> held = new ArrayList<>();
    super.scan(
        connection,
        (id, operation, time, exists, values) -> {
          held.add(new Entry(id, operation, time, exists, Arrays.asList(values)));
          if (held.size() == LOOKED_UP_AT_ONCE) {
            handOn(connection, held, visitor);
          }
        });
    handOn(connection, held, visitor);
  }

  private void handOn(Connection connection, List<Entry> entries, Visitor visitor)
      throws SQLException {
    List<@Nullable Object[]> absent =
        entries.stream()
            .filter(entry -> !entry.exists())
            .map(entry -> entry.values().subList(0, keys.key().size()).toArray())
            .toList();
    BitSet found =
        absent.isEmpty() ? new BitSet() : keys.contains(connection, keys.key().names(), absent);
    int probe = 0;
    for (Entry entry : entries) {
      boolean exists = entry.exists() || found.get(probe++);
      visitor.entry(entry.id(), entry.operation(), entry.time(), exists, entry.values().toArray());
    }
    entries.clear();
  }

  @Override
  public void delete(Connection connection, List<Object> ids) throws SQLException {
    String log = SqliteSyntax.quoted(capture().log().name());
    Jdbc.batch(
        connection,
        "delete from " + log + " where _rowid_ in (select value from json_each(?))",
        List.of(ids),
        (statement, numbers) -> statement.setString(1, numbers.toString()));
    Jdbc.execute(
        connection,
        "delete from %s where id = %s and not exists (select 1 from %s)"
            .formatted(TrackingNames.MARKED, capture().id(), log));
  }

  private record Entry(
      Object id, int operation, long time, boolean exists, List<@Nullable Object> values) {}
}
