package dev.tidemark.engine.internal.read;

import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.PageSize;
import dev.tidemark.engine.internal.store.RowBudget;
import dev.tidemark.engine.internal.store.RowVersion;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fetches the rows of keys that a run has picked, a page at a time and in their order. */
final class RowFetcher {
  private final SourceTable table;
  private final PageSize pageSize;
  private final Deque<Wanted> wanted = new ArrayDeque<>();

  RowFetcher(SourceTable table) {
    this.table = table;
    this.pageSize = new PageSize(table.rows.schema(), table.pageBytes);
  }

  void add(RowKey key, @Nullable RowVersion version) {
    wanted.add(new Wanted(key, version));
  }

  boolean hasNext() {
    return !wanted.isEmpty();
  }

  boolean hasPage() {
    return wanted.size() >= pageSize.rows();
  }

  /** Sends the next rows, and says of those which are not there that they are not. */
  void next(Run.Sink sink) throws SQLException {
    List<RowKey> keys = wanted.stream().limit(pageSize.rows()).map(Wanted::key).toList();
    List<@Nullable Object[]> found = new ArrayList<>();
    for (@Nullable Object[] row :
        RowBudget.findSome(table.snapshot.connection(), table.rows, keys)) {
      Wanted next = wanted.remove();
      // Under a loose collation, the row found may be another spelling of the key.
      if (row != null && table.tracked.key(table.rows.key().pick(row)).equals(next.key())) {
        found.add(row);
        sink.add(table.item(row, next.version(), false));
      } else {
        sink.add(table.absence(next.key(), next.version()));
      }
    }
    pageSize.learn(found);
  }

  private record Wanted(RowKey key, @Nullable RowVersion version) {}
}
