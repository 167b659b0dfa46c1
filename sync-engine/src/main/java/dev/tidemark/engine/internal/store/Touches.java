package dev.tidemark.engine.internal.store;

import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Layout;
import dev.tidemark.engine.dialect.SqlTable;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes rows news to every peer. They keep their origins, so any edit elsewhere wins silently. */
public final class Touches {
  private static final int PAGE_ROWS = 4096;
  private static final long PAGE_BYTES = 2 << 20;

  private Touches() {}

  /** Logs a touch-up of each row, for the next seal. */
  public static void logForEveryRow(Transaction tx, TrackedTable table) throws SQLException {
    SqlTable rows = table.keyAnd(table.capture().watched());
    Layout logged = rows.layout(table.capture().loggedColumns());
    for (Pager pages = Pager.byKey(rows); !pages.isDone(); ) {
      List<@Nullable Object[]> entries =
          pages.next(tx.connection(), PAGE_ROWS, PAGE_BYTES).stream()
              .<@Nullable Object[]>map(row ->
                  Stream.concat(
                          Stream.of((long) Capture.UPDATE, Capture.FILLED),
                          Stream.of(logged.pick(row)))
                      .toArray())
              .toList();
      if (!entries.isEmpty()) {
        table.log().append(tx.connection(), entries);
      }
    }
  }
}
