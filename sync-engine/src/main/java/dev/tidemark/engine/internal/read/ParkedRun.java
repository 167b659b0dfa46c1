package dev.tidemark.engine.internal.read;

import dev.tidemark.api.Row;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.ParkedEntry;
import dev.tidemark.engine.internal.store.Parking;
import dev.tidemark.engine.value.Values;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's parked rows, for a recall. They count as held: one whose delete has been forgotten
 * would otherwise be applied later, and live on at this replica alone.
 */
final class ParkedRun implements Run {
  private final SourceTable table;
  private final Parking.Cursor entries;
  private @Nullable RowKey previous;

  ParkedRun(SourceTable table) {
    this.table = table;
    this.entries = table.snapshot.parking().entries(table.tracked);
  }

  @Override
  public SourceTable table() {
    return table;
  }

  @Override
  public boolean hasNext() {
    return entries.hasNext();
  }

  @Override
  public void next(Sink sink) throws SQLException {
    for (ParkedEntry entry : entries.next(table.snapshot.connection())) {
      // Two sources' entries for one key are neighbours, and a section holds a key once.
      if (!entry.deleted() && !entry.key().equals(previous)) {
        previous = entry.key();
        @Nullable Object[] row = valuesOf(entry.row());
        Change change = new Change(entry.version(), false, Arrays.asList(row));
        sink.add(new Item(change, null, Values.sizeOf(row)));
      }
    }
  }

  private @Nullable Object[] valuesOf(Row row) {
    return table.request.selection().columns().stream()
        .map(column -> row.columns().contains(column) ? row.get(column) : null)
        .toArray();
  }

  @Override
  public long estimateRows() {
    return table.ledger().parkedRows();
  }

  @Override
  public List<@Nullable Object> positionOf(Item item) {
    return List.of();
  }
}
