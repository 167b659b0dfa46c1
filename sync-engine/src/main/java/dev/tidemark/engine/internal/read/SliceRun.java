package dev.tidemark.engine.internal.read;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.protocol.Change;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.slice.Standing;
import dev.tidemark.engine.internal.store.PageSize;
import dev.tidemark.engine.internal.store.RowBudget;
import dev.tidemark.engine.value.Values;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The removals, or the rows, of a filtered table. A broken one is taken up again by comparing keys.
 */
final class SliceRun implements Run {
  private final SourceTable table;
  private final SliceNews news;
  private final boolean removals;
  private final PageSize pageSize;

  SliceRun(SourceTable table, SliceNews news, boolean removals) {
    this.table = table;
    this.news = news;
    this.removals = removals;
    this.pageSize = new PageSize(table.rows.schema(), table.pageBytes);
  }

  @Override
  public SourceTable table() {
    return table;
  }

  @Override
  public long estimateRows() {
    return removals ? news.removals.size() : news.rows.size();
  }

  @Override
  public boolean hasNext() {
    return estimateRows() > 0;
  }

  @Override
  public void next(Sink sink) throws SQLException {
    if (removals) {
      Change removal = news.removals.remove();
      sink.add(new Item(removal, null, Values.sizeOf(removal.values().toArray())));
      return;
    }
    List<RowKey> keys = news.rows.stream().limit(pageSize.rows()).map(Standing::key).toList();
    List<@Nullable Object @Nullable []> rows =
        RowBudget.findSome(table.snapshot.connection(), table.rows, keys);
    List<@Nullable Object[]> found = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      @Nullable Object[] row = requireNonNull(rows.get(i));
      Standing standing = news.rows.remove();
      boolean held =
          table.request.heldKeys() == null && standing.lastMove() <= table.request.cursor();
      found.add(row);
      sink.add(table.item(row, standing.version(), held));
    }
    pageSize.learn(found);
  }

  @Override
  public List<@Nullable Object> positionOf(Item item) {
    return List.of();
  }
}
