package dev.tidemark.engine.internal.store;

import dev.tidemark.engine.dialect.IndexRange;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.value.Values;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Walks an index a page at a time. No cursor stays open between pages, so other statements can use
 * the connection, and any driver's memory stays flat.
 */
public final class Pager {
  private final SqlTable table;
  private final List<String> index;
  private final @Nullable Object end;
  private List<@Nullable Object> position;
  private boolean done;

  /** Starts past all rows that begin with {@code after}, and ends past {@code end}. */
  public Pager(
      SqlTable table, List<String> index, List<@Nullable Object> after, @Nullable Object end) {
    this.table = table;
    this.index = index;
    this.position = after;
    this.end = end;
  }

  public static Pager byKey(SqlTable table) {
    return new Pager(table, table.schema().primaryKey(), List.of(), null);
  }

  public List<@Nullable Object[]> next(Connection connection, int maxRows) throws SQLException {
    return next(connection, maxRows, Long.MAX_VALUE);
  }

  /** Returns the next rows, or none at the end. */
  public List<@Nullable Object[]> next(Connection connection, int maxRows, long maxBytes)
      throws SQLException {
    while (!done) {
      List<@Nullable Object[]> page =
          table.range(connection, new IndexRange(index, position, end), maxRows, maxBytes);
      if (page.size() == maxRows || isCutShort(page, maxBytes)) {
        position = Arrays.asList(table.layout(index).pick(page.getLast()));
      } else if (position.size() > 1) {
        position = position.subList(0, position.size() - 1);
      } else {
        done = true;
      }
      if (!page.isEmpty()) {
        return page;
      }
    }
    return List.of();
  }

  public boolean isDone() {
    return done;
  }

  private static boolean isCutShort(List<@Nullable Object[]> page, long maxBytes) {
    return maxBytes < Long.MAX_VALUE && page.stream().mapToLong(Values::sizeOf).sum() >= maxBytes;
  }
}
