package dev.tidemark.engine.internal.store;

import static java.util.Objects.requireNonNull;

import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.internal.codec.Decoder;
import dev.tidemark.engine.internal.codec.Encoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies of the rows of tables whose tracking a migration has lifted, to find its writes by. */
public final class LiftedRows {
  private static final int PAGE_ROWS = 4096;
  private static final long PAGE_BYTES = 4 << 20;
  // No key is this short, and it sorts before them all.
  private static final byte[] COLUMNS = {0};

  private final SqlTable lifted;

  LiftedRows(SqlTable lifted) {
    this.lifted = lifted;
  }

  /** Starts a table's copy, whose rows have these columns. */
  public void start(Connection connection, int tableId, List<String> columns) throws SQLException {
    clear(connection, tableId);
    lifted.insert(connection, Rows.of((long) tableId, COLUMNS, encode(columns.toArray())));
  }

  public List<String> columns(Connection connection, int tableId) throws SQLException {
    @Nullable Object[] row =
        Rows.find(connection, lifted, Rows.of((long) tableId, COLUMNS), false).getFirst();
    return Stream.of(decode(requireNonNull(row))).map(String::valueOf).toList();
  }

  /** Adds rows, each of which starts with its key. */
  public void add(Connection connection, TrackedTable table, List<@Nullable Object[]> rows)
      throws SQLException {
    Rows.write(
        connection,
        lifted,
        List.of(),
        List.of(),
        rows.stream()
            .<@Nullable Object[]>map(
                row -> new Object[] {(long) table.id(), table.key(row).asBytes(), encode(row)})
            .toList());
  }

  /** Returns the copy of each row, or null where there is none. */
  public List<@Nullable Object @Nullable []> find(
      Connection connection, TrackedTable table, List<@Nullable Object[]> rows)
      throws SQLException {
    List<@Nullable Object @Nullable []> found =
        Rows.find(
            connection,
            lifted,
            rows.stream()
                .<@Nullable Object[]>map(
                    row -> new Object[] {(long) table.id(), table.key(row).asBytes()})
                .toList(),
            false);
    found.replaceAll(row -> row == null ? null : decode(row));
    return found;
  }

  public Pager all(int tableId) {
    return new Pager(lifted, lifted.schema().primaryKey(), List.of(tableId - 1L), (long) tableId);
  }

  /** Returns the next copies of {@link #all}. */
  public List<@Nullable Object[]> next(Connection connection, Pager copies) throws SQLException {
    return copies.next(connection, PAGE_ROWS, PAGE_BYTES).stream()
        .filter(row -> !Arrays.equals(Rows.bytes(row, 1), COLUMNS))
        .map(LiftedRows::decode)
        .toList();
  }

  public void clear(Connection connection, int tableId) throws SQLException {
    for (Pager copies = all(tableId); !copies.isDone(); ) {
      clearNext(connection, copies);
    }
  }

  /** Removes the next copies of {@link #all}. */
  public void clearNext(Connection connection, Pager copies) throws SQLException {
    Rows.write(
        connection,
        lifted,
        copies.next(connection, PAGE_ROWS, PAGE_BYTES).stream().map(lifted.key()::pick).toList(),
        List.of(),
        List.of());
  }

  private static byte[] encode(@Nullable Object[] values) {
    Encoder out = new Encoder();
    out.values(values);
    return out.toBytes();
  }

  private static @Nullable Object[] decode(@Nullable Object[] row) {
    return new Decoder(Rows.bytes(row, 2)).values();
  }
}
