package dev.tidemark.engine.internal.apply;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.Generation;
import dev.tidemark.engine.internal.store.Rows;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lets the database draw the default, such as the time, of a NOT NULL column for which a row brings
 * no value. Rows that a member inserted before the column was added to it have none.
 */
final class MissingDefaults {
  private MissingDefaults() {}

  /** Returns the positions of such columns. A constant would only hide that a NULL was refused. */
  static int[] columns(List<Column> here, List<Column> sent) {
    return IntStream.range(0, here.size())
        .filter(i ->
            sent.get(i).nullable()
                && !here.get(i).nullable()
                && here.get(i).generation() == Generation.NONE)
        .filter(
            i -> Stream.ofNullable(here.get(i).expression()).anyMatch(it -> it.constant() == null))
        .toArray();
  }

  /** Inserts rows in their order, each without the columns that it has no value for. */
  static void insert(Work work, TargetTable table, List<@Nullable Object[]> rows)
      throws SQLException {
    for (int from = 0, to = 0; from < rows.size(); from = to) {
      List<String> given = given(table, rows.get(from));
      while (to < rows.size() && given(table, rows.get(to)).equals(given)) {
        to++;
      }
      int[] positions = table.schema().positionsOf(given);
      table
          .tracked
          .rows(given)
          .insert(
              work.connection(),
              rows.subList(from, to).stream().map(row -> Rows.pick(row, positions)).toList());
    }
  }

  /** Returns a row to update with, which keeps what the database drew earlier. */
  static @Nullable Object[] keptFrom(
      @Nullable Object[] held, TargetTable table, @Nullable Object[] row) {
    @Nullable Object[] kept = table.drawnIfNull.length == 0 ? row : row.clone();
    for (int column : table.drawnIfNull) {
      kept[column] = row[column] == null ? held[column] : row[column];
    }
    return kept;
  }

  private static List<String> given(TargetTable table, @Nullable Object[] row) {
    List<String> given = new ArrayList<>(table.columns);
    IntStream.of(table.drawnIfNull)
        .filter(column -> row[column] == null)
        .forEach(column -> given.remove(table.columns.get(column)));
    return List.copyOf(given);
  }
}
