package dev.tidemark.engine.internal.store;

import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.value.Values;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stops a look-up whose rows turn out to be too large to hold together. */
public final class RowBudget {
  private static final long MOST_BYTES = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);

  private final int asked;
  private long bytes;
  private int rows;

  /** Starts a look-up of so many keys. One of a single key is never stopped. */
  public RowBudget(int asked) {
    this.asked = asked;
  }

  public void spend(@Nullable Object[] row) {
    bytes += Values.sizeOf(row);
    rows++;
    if (bytes > MOST_BYTES && asked > 1) {
      throw new Exceeded(Math.max(1, Math.min(rows, asked) / 2));
    }
  }

  /**
   * Returns the rows of as many of the keys as fit, from the first on, with null for those not
   * there.
   */
  public static List<@Nullable Object @Nullable []> findSome(
      Connection connection, SqlTable table, List<RowKey> keys) throws SQLException {
    for (int count = keys.size(); count > 0; ) {
      List<@Nullable Object @Nullable []> rows = new ArrayList<>(Collections.nCopies(count, null));
      RowBudget budget = new RowBudget(count);
      try {
        table.match(
            connection,
            table.schema().primaryKey(),
            keys.subList(0, count).stream().map(RowKey::values).toList(),
            false,
            (probe, row) -> {
              budget.spend(row);
              rows.set(probe, row);
            });
        return Collections.unmodifiableList(rows);
      } catch (Exceeded e) {
        count = e.fitting;
      }
    }
    return List.of();
  }

  /** Says that the look-up must be made again with fewer keys. */
  public static final class Exceeded extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** About how many keys would fit. */
    public final int fitting;

    private Exceeded(int fitting) {
      super(null, null, false, false);
      this.fitting = fitting;
    }
  }
}
