package dev.tidemark.engine.internal.read;

import dev.tidemark.engine.internal.store.RowVersion;
import dev.tidemark.engine.internal.store.TableScan;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's live rows in key order, for a receiver that lacks its baseline. */
final class TableRun implements Run {
  private final SourceTable table;
  private final TableScan scan;
  private final long lastTick;
  private final boolean keysFirst;
  private final RowFetcher fetcher;

  /** Starts after a key, and leaves out rows that changed after a tick. */
  TableRun(SourceTable table, List<@Nullable Object> afterKey, long lastTick) {
    this.table = table;
    this.lastTick = lastTick;
    this.keysFirst = table.choosesFew() && table.rows.all().size() > table.rows.key().size();
    this.fetcher = new RowFetcher(table);
    this.scan =
        new TableScan(
            table.tracked,
            keysFirst ? table.keys() : table.rows,
            afterKey,
            table.snapshot.overlay(table.tracked),
            table.pageBytes);
  }

  @Override
  public SourceTable table() {
    return table;
  }

  @Override
  public long estimateRows() throws SQLException {
    return table.rows.estimateRows(table.snapshot.connection());
  }

  @Override
  public boolean hasNext() {
    return scan.hasNext() || fetcher.hasNext();
  }

  @Override
  public void next(Sink sink) throws SQLException {
    if (scan.hasNext() && !fetcher.hasPage()) {
      scan.next(
          table.snapshot.connection(),
          (row, version) -> {
            if (!isWanted(row, version)) {
              return;
            }
            if (keysFirst) {
              fetcher.add(table.tracked.key(table.rows.key().pick(row)), version);
            } else {
              sink.add(table.item(row, version, false));
            }
          });
    } else {
      fetcher.next(sink);
    }
  }

  private boolean isWanted(@Nullable Object[] row, @Nullable RowVersion version) {
    if (version == null || table.wantsEveryRow()) {
      // A row under a tombstone was written past the triggers, which a comparison is there to find.
      return table.isChosen(row);
    }
    return !version.deleted() && version.tick() <= lastTick && table.isNews(version);
  }

  @Override
  public List<@Nullable Object> positionOf(Item item) {
    return Arrays.asList(table.rows.key().pick(item.change().values().toArray()));
  }
}
