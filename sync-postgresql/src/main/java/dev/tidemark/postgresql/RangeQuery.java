package dev.tidemark.postgresql;

import static dev.tidemark.postgresql.PostgresSyntax.SQL;

import dev.tidemark.engine.dialect.IndexRange;
import dev.tidemark.engine.dialect.Layout;
import dev.tidemark.engine.dialect.Syntax;
import dev.tidemark.engine.value.Values;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.QueryPart;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Reads the first rows of a range of an index, without holding many more in the driver. */
final class RangeQuery {
  private static final int FIRST_FETCH = 16;
  private static final int FETCH_GROWTH = 32;

  private final Layout all;
  private final Layout order;
  private final int maxRows;
  private final List<Bound> bounds = new ArrayList<>();

  RangeQuery(Layout all, Layout order, IndexRange range, int maxRows) {
    this.all = all;
    this.order = order;
    this.maxRows = maxRows;
    int last = range.start().size() - 1;
    for (int i = 0; i <= last; i++) {
      Object value = range.start().get(i);
      if (i == last - 1) {
        // Given an equality, an index of the next column alone has the order too, and might be read
        // from end to end for one row.
        bounds.add(new Bound(i, ">=", value));
        bounds.add(new Bound(i, "<=", value));
      } else {
        bounds.add(new Bound(i, i == last ? ">" : "=", value));
      }
    }
    if (range.end() != null) {
      bounds.add(new Bound(0, "<=", range.end()));
    }
  }

  String render(QueryPart target) {
    List<Field<Object>> columns = order.names().stream().map(c -> Syntax.field("t", c)).toList();
    List<Condition> conditions =
        bounds.stream()
            .map(bound ->
                DSL.condition(
                    "{0} " + bound.operator() + " {1}",
                    columns.get(bound.column()),
                    order.placeholders().get(bound.column())))
            .toList();
    return SQL.render(
        "select {0} from {1} where {2} order by {3} limit " + maxRows,
        DSL.list(all.selected("t")),
        target,
        conditions.isEmpty() ? DSL.trueCondition() : DSL.and(conditions),
        DSL.list(columns));
  }

  Page run(Connection connection, String sql, long maxBytes) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < bounds.size(); i++) {
        Bound bound = bounds.get(i);
        order.mappings().get(bound.column()).bind(statement, i + 1, bound.value());
      }
      statement.setFetchSize(FIRST_FETCH);
      try (ResultSet rows = statement.executeQuery()) {
        return read(rows, maxBytes);
      }
    }
  }

  /** Sizes each fetch by the rows so far, because the driver holds all of a fetch in memory. */
  private Page read(ResultSet rows, long maxBytes) throws SQLException {
    List<@Nullable Object[]> page = new ArrayList<>();
    long fetched = FIRST_FETCH;
    for (long bytes = 0; bytes < maxBytes; ) {
      if (page.size() == fetched) {
        long fitting = (maxBytes - bytes) / (bytes / fetched) + 1;
        int next = (int) Math.min(Math.min(fitting, fetched * FETCH_GROWTH), maxRows);
        rows.setFetchSize(next);
        fetched += next;
      }
      if (!rows.next()) {
        return new Page(page, page.size() < maxRows);
      }
      @Nullable Object[] row = all.read(rows, 1);
      page.add(row);
      bytes += Values.sizeOf(row);
    }
    return new Page(page, false);
  }

  /** Some rows, and whether the range ended with them. */
  record Page(List<@Nullable Object[]> rows, boolean last) {}

  private record Bound(int column, String operator, @Nullable Object value) {}
}
