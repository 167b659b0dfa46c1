package dev.tidemark.engine.internal.admin;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.ConflictLog;
import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.LoggedConflict;
import dev.tidemark.api.Row;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.dialect.RowUpdate;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.internal.store.Conflicts;
import dev.tidemark.engine.internal.store.Database;
import dev.tidemark.engine.internal.store.KnownSchema;
import dev.tidemark.engine.internal.store.Rows;
import dev.tidemark.engine.internal.store.TrackedTable;
import dev.tidemark.engine.internal.store.Transaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The conflict log of a JDBC replica. */
public final class JdbcConflictLog implements ConflictLog {
  private final Database database;
  private final Conflicts conflicts;

  public JdbcConflictLog(Database database) {
    this.database = database;
    this.conflicts = database.ledgers().conflicts();
  }

  @Override
  public long count() {
    return database.ledger().map(ledger -> ledger.conflictCount).orElse(0L);
  }

  @Override
  public List<LoggedConflict> list(long afterId, int limit) {
    InvalidSettingException.check(
        limit > 0, "A page must hold one entry at least, not " + limit + ".");
    if (count() == 0) {
      return List.of();
    }
    return database
        .peek("read the conflict log", connection -> conflicts.list(connection, afterId, limit))
        .stream()
        .map(Conflicts.Entry::conflict)
        .toList();
  }

  @Override
  public void reinstate(long id) {
    KnownSchema known = database.schema();
    boolean found =
        count() > 0
            && database.locked(
                "reinstate conflict " + id,
                Deadline.NONE,
                tx -> {
                  List<Conflicts.Entry> entries = find(tx, id);
                  for (Conflicts.Entry entry : entries) {
                    TableName table = requireNonNull(tx.ledger().tables.get(entry.tableId())).name;
                    InvalidSettingException.check(
                        known.has(table)
                            && known
                                .table(table)
                                .schema()
                                .primaryKey()
                                .equals(entry.conflict().key().columns()),
                        "Entry "
                            + id
                            + " cannot be reinstated, since table "
                            + table
                            + " has been dropped or has another key. Write the row by hand, and clear the entry.");
                    write(tx.connection(), known.table(table), entry.conflict());
                  }
                  conflicts.remove(tx, entries);
                  return !entries.isEmpty();
                });
    InvalidSettingException.check(found, "The conflict log has no entry " + id + ".");
  }

  // An ordinary write, which the triggers log like any other.
  private static void write(Connection connection, TrackedTable table, LoggedConflict conflict)
      throws SQLException {
    Row wanted = conflict.loser().orElse(conflict.key());
    SqlTable rows =
        table.keyAnd(
            wanted.columns().stream().filter(table.schema().columnNames()::contains).toList());
    @Nullable Object[] row = rows.schema().columnNames().stream().map(wanted::get).toArray();
    List<@Nullable Object[]> key = Rows.of(rows.key().pick(row));
    @Nullable Object[] held = Rows.find(connection, rows, key, true).getFirst();
    if (conflict.loser().isEmpty()) {
      rows.delete(connection, key);
    } else if (held == null) {
      rows.insert(connection, Rows.of(row));
    } else {
      rows.update(connection, List.of(new RowUpdate(held, row)));
    }
  }

  @Override
  public void clear(long id) {
    remove(tx -> conflicts.remove(tx, find(tx, id)));
  }

  @Override
  public void clear() {
    remove(tx -> conflicts.removeIf(tx, entry -> true));
  }

  private void remove(Database.Step removal) {
    if (count() > 0) {
      database.change("clear the conflict log", Deadline.NONE, removal);
    }
  }

  private List<Conflicts.Entry> find(Transaction tx, long id) throws SQLException {
    return conflicts.list(tx.connection(), id - 1, 1).stream()
        .filter(entry -> entry.conflict().id() == id)
        .toList();
  }
}
