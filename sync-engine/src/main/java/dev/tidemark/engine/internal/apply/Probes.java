package dev.tidemark.engine.internal.apply;

import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.Rows;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The values that some plans have in some columns, as questions to a table. NULLs ask nothing. */
final class Probes {
  private final List<RowPlan> plans = new ArrayList<>();
  private final List<@Nullable Object[]> values = new ArrayList<>();

  Probes(List<RowPlan> all, Function<RowPlan, @Nullable Object @Nullable []> rowOf, int[] columns) {
    for (RowPlan plan : all) {
      @Nullable Object[] row = rowOf.apply(plan);
      @Nullable Object[] picked = row == null ? null : Rows.pick(row, columns);
      if (picked != null && !Rows.hasNull(picked)) {
        plans.add(plan);
        values.add(picked);
      }
    }
  }

  void forEach(BiConsumer<RowPlan, @Nullable Object[]> action) {
    for (int i = 0; i < plans.size(); i++) {
      action.accept(plans.get(i), values.get(i));
    }
  }

  Map<RowKey, RowPlan> byValue() {
    Map<RowKey, RowPlan> byValue = new HashMap<>();
    forEach((plan, picked) -> byValue.put(RowKey.of(picked, false), plan));
    return byValue;
  }

  /** Returns the plans whose values some row of the table has. */
  List<RowPlan> found(Work work, SqlTable table, List<String> columns) throws SQLException {
    return plans.isEmpty()
        ? List.of()
        : table.contains(work.connection(), columns, values).stream().mapToObj(plans::get).toList();
  }

  /** Visits each row of the table that has a plan's values. */
  void match(
      Work work,
      SqlTable table,
      List<String> columns,
      BiConsumer<RowPlan, @Nullable Object[]> visitor)
      throws SQLException {
    if (!plans.isEmpty()) {
      table.match(
          work.connection(),
          columns,
          values,
          false,
          (probe, row) -> visitor.accept(plans.get(probe), row));
    }
  }
}
