package dev.tidemark.engine.internal.read;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.TableSelection;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.internal.store.Database;
import dev.tidemark.engine.internal.store.KnownSchema;
import dev.tidemark.engine.internal.store.ParkedEntry;
import dev.tidemark.engine.internal.store.Parking;
import dev.tidemark.engine.internal.store.Peers;
import dev.tidemark.engine.internal.store.Rows;
import dev.tidemark.engine.internal.store.Sealer;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.internal.store.TableScan;
import dev.tidemark.engine.internal.store.TrackedTable;
import dev.tidemark.engine.internal.store.Transaction;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lists the rows that a child holds, for its parent to compare with a slice. */
public final class HeldKeys {
  private static final long PAGE_BYTES = 2 << 20;

  private HeldKeys() {}

  /**
   * Leaves out the rows that the parent has not had, which it would otherwise have evicted, and
   * those whose removal is parked, which it must send again if they have returned. A parked row
   * counts as held, or it would be applied later although it has left the slice.
   */
  public static List<List<Object>> list(
      Database database, TableSelection selection, ReplicaId parent, Deadline deadline) {
    KnownSchema known = database.schema();
    TrackedTable table = known.table(selection.table());
    SqlTable rows = table.rows(selection.columns().subList(0, table.schema().primaryKey().size()));
    return database.locked(
        "list the rows of table " + table.name(),
        deadline,
        tx -> {
          Sealer.seal(tx, table, tx.connection(), deadline, version -> {});
          TableLedger ledger = tx.ledger().of(table);
          long lastSent =
              database
                  .ledgers()
                  .peers()
                  .read(tx.connection(), Peers.Role.READER, parent)
                  .cursor(ledger);
          // A parent that was restored goes by another name now.
          Set<ReplicaId> parents = new HashSet<>(Set.of(parent));
          database
              .ledgers()
              .peers()
              .all(tx.connection(), Peers.Role.SOURCE)
              .forEach((id, source) -> {
                if (source.hasSentSlice(ledger)) {
                  parents.add(id);
                }
              });
          List<List<Object>> held = new ArrayList<>();
          for (TableScan scan = new TableScan(table, rows, List.of(), Map.of(), PAGE_BYTES);
              scan.hasNext(); ) {
            deadline.check();
            List<@Nullable Object[]> page = new ArrayList<>();
            scan.next(
                tx.connection(),
                (key, version) -> {
                  if (version == null
                      ? ledger.baselineShared
                      : (!version.isUnsentTo(parent, lastSent)
                          || parents.contains(version.cameFrom()))) {
                    page.add(key);
                  }
                });
            BitSet parked =
                database
                    .ledgers()
                    .parking()
                    .contains(
                        tx,
                        table,
                        page.stream().map(key -> table.key(rows.key().pick(key))).toList(),
                        entry -> entry.deleted() && parents.contains(entry.source()));
            IntStream.range(0, page.size())
                .filter(i -> !parked.get(i))
                .forEach(i -> held.add(List.of(page.get(i))));
          }
          held.addAll(parkedKeys(tx, table, rows.schema().columnNames(), parents));
          return held;
        });
  }

  private static List<List<Object>> parkedKeys(
      Transaction tx, TrackedTable table, List<String> columns, Set<ReplicaId> parents)
      throws SQLException {
    List<String> primaryKey = table.schema().primaryKey();
    List<List<Object>> keys = new ArrayList<>();
    Parking.Cursor entries = tx.database().ledgers().parking().entries(table);
    while (tx.ledger().of(table).parkedRows() > 0 && entries.hasNext()) {
      for (ParkedEntry entry : entries.next(tx.connection())) {
        @Nullable Object[] key = entry.key().values();
        if (!entry.deleted()
            && entry.state() != ParkedEntry.State.DISCARDED
            && parents.contains(entry.source())
            && !Rows.hasNull(key)) {
          keys.add(
              columns.stream()
                  .map(column -> requireNonNull(key[primaryKey.indexOf(column)]))
                  .toList());
        }
      }
    }
    return keys;
  }
}
