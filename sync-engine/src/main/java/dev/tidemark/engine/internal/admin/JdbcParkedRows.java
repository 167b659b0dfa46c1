package dev.tidemark.engine.internal.admin;

import dev.tidemark.api.ParkedRow;
import dev.tidemark.api.ParkedRows;
import dev.tidemark.api.Row;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.Database;
import dev.tidemark.engine.internal.store.KnownSchema;
import dev.tidemark.engine.internal.store.ParkedEntry;
import dev.tidemark.engine.internal.store.Parking;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.internal.store.TrackedTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The parked rows of a JDBC replica. */
public final class JdbcParkedRows implements ParkedRows {
  private final Database database;
  private final Parking parking;

  public JdbcParkedRows(Database database) {
    this.database = database;
    this.parking = database.ledgers().parking();
  }

  @Override
  public long count() {
    return tables().mapToLong(TableLedger::parkedRows).sum();
  }

  @Override
  public List<ParkedRow> list() {
    KnownSchema known = database.schema();
    List<TableLedger> tables = tables().toList();
    return database.peek(
        "list parked rows",
        connection -> {
          List<ParkedRow> rows = new ArrayList<>();
          for (TableLedger ledger : tables) {
            TrackedTable table = known.table(ledger.name);
            for (Parking.Cursor entries = parking.entries(table); entries.hasNext(); ) {
              entries.next(connection).stream()
                  .filter(entry -> entry.state() != ParkedEntry.State.DISCARDED)
                  .forEach(entry -> rows.add(describe(table, entry)));
            }
          }
          return rows;
        });
  }

  private static ParkedRow describe(TrackedTable table, ParkedEntry entry) {
    return new ParkedRow(
        table.name().toString(),
        new Row(table.schema().primaryKey(), Arrays.asList(entry.key().values())),
        entry.deleted() ? Optional.empty() : Optional.of(entry.row()),
        entry.reason(),
        Optional.ofNullable(entry.blockingRow()),
        entry.source(),
        Instant.ofEpochMilli(entry.parkedAt()));
  }

  @Override
  public void discard(ParkedRow row) {
    KnownSchema known = database.schema();
    for (TableLedger ledger :
        tables().filter(table -> table.name.toString().equals(row.table())).toList()) {
      TrackedTable table = known.table(ledger.name);
      List<RowKey> key = List.of(table.key(row.key().values().toArray()));
      database.change(
          "discard a parked row",
          Deadline.NONE,
          tx -> {
            ParkedEntry entry = parking.find(tx, table, key, row.source())[0];
            // A later change that has taken its place is not what the caller looked at.
            if (entry != null && describe(table, entry).row().equals(row.row())) {
              Parking.Writer writer = parking.writer(tx, table);
              writer.replace(entry, entry.in(ParkedEntry.State.DISCARDED));
              writer.flush();
            }
          });
    }
  }

  private Stream<TableLedger> tables() {
    return database.ledger().stream()
        .flatMap(ledger -> ledger.tables.values().stream())
        .filter(table -> table.parkedRows() > 0);
  }
}
