package dev.tidemark.engine.internal.store;

import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.LoggedConflict;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.internal.codec.Decoder;
import dev.tidemark.engine.internal.codec.Encoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The table of conflict losers. */
public final class Conflicts {
  private static final int PAGE_ROWS = 1024;

  private final SqlTable table;

  Conflicts(SqlTable table) {
    this.table = table;
  }

  /** Logs losers of one table. Their ids are given here. */
  public void add(Transaction tx, TrackedTable of, List<LoggedConflict> losers)
      throws SQLException {
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (LoggedConflict loser : losers) {
      Encoder out = new Encoder(256);
      out.text(loser.table());
      Rows.write(out, loser.key());
      out.text(loser.kind().name());
      out.optional(loser.winner().orElse(null), row -> Rows.write(out, row));
      out.optional(loser.loser().orElse(null), row -> Rows.write(out, row));
      out.count(loser.loggedAt().toEpochMilli());
      rows.add(new Object[] {++tx.ledger().lastConflictId, (long) of.id(), out.toBytes()});
    }
    tx.ledger().conflictCount += rows.size();
    Rows.write(tx.connection(), table, List.of(), List.of(), rows);
  }

  public List<Entry> list(Connection connection, long afterId, int limit) throws SQLException {
    List<Entry> entries = new ArrayList<>();
    Pager pager = new Pager(table, List.of("id"), List.of(afterId), null);
    while (!pager.isDone() && entries.size() < limit) {
      pager.next(connection, Math.min(limit, PAGE_ROWS)).stream()
          .limit(limit - entries.size())
          .forEach(row -> entries.add(decode(row)));
    }
    return entries;
  }

  public long count(Connection connection, int tableId) throws SQLException {
    return table.count(connection, "table_id", tableId - 1L, tableId);
  }

  public void remove(Transaction tx, List<Entry> entries) throws SQLException {
    List<@Nullable Object[]> ids =
        entries.stream()
            .<@Nullable Object[]>map(entry -> new Object[] {entry.conflict().id()})
            .toList();
    tx.ledger().conflictCount -= ids.size();
    Rows.write(tx.connection(), table, ids, List.of(), List.of());
  }

  public void removeIf(Transaction tx, Predicate<Entry> unwanted) throws SQLException {
    List<Entry> page = list(tx.connection(), 0, PAGE_ROWS);
    while (!page.isEmpty()) {
      remove(tx, page.stream().filter(unwanted).toList());
      page = list(tx.connection(), page.getLast().conflict().id(), PAGE_ROWS);
    }
  }

  private static Entry decode(@Nullable Object[] row) {
    Decoder in = new Decoder(Rows.bytes(row, 2));
    return new Entry(
        (int) Rows.number(row, 1),
        new LoggedConflict(
            Rows.number(row, 0),
            in.text(),
            Rows.read(in),
            ConflictKind.valueOf(in.text()),
            Optional.ofNullable(in.optional(() -> Rows.read(in))),
            Optional.ofNullable(in.optional(() -> Rows.read(in))),
            Instant.ofEpochMilli(in.count())));
  }

  /** A loser and the id of its table. */
  public record Entry(int tableId, LoggedConflict conflict) {}
}
