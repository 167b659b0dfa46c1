package dev.tidemark.postgresql;

import dev.tidemark.engine.dialect.ColumnMapping;
import dev.tidemark.engine.dialect.Layout;
import dev.tidemark.engine.dialect.Syntax;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.QueryPart;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Many rows as a table {@code p} in one statement, bound as one array for each column. */
final class Unnest {
  private final List<PostgresMapping> columns = new ArrayList<>();

  /** Takes the columns of some layouts, one after another. */
  Unnest(Layout... layouts) {
    for (Layout layout : layouts) {
      for (ColumnMapping mapping : layout.mappings()) {
        columns.add((PostgresMapping) mapping);
      }
    }
  }

  /** Returns the table, whose last column {@code n} counts the rows from 1. */
  QueryPart table() {
    // Behind a subquery, the length of an array cannot make the server plan each call anew.
    List<QueryPart> arrays =
        columns.stream()
            .<QueryPart>map(column -> DSL.raw("unnest((select ?::" + column.boundType() + "[]))"))
            .toList();
    return DSL.sql(
        "rows from ({0}) with ordinality p({1}, n)",
        DSL.list(arrays),
        Syntax.names(IntStream.range(0, columns.size()).mapToObj(i -> "c" + i).toList()));
  }

  /** Returns a column's value, in the type of the column that it is for. */
  Field<Object> value(int column) {
    return columns.get(column).fromBound(Syntax.field("p", "c" + column));
  }

  List<Field<Object>> values() {
    return IntStream.range(0, columns.size()).mapToObj(this::value).toList();
  }

  /** Returns the condition that the table {@code t} equals the first so many columns. */
  Condition equalTo(int count) {
    return DSL.and(IntStream.range(0, count).mapToObj(i -> target(i).eq(value(i))).toList());
  }

  /**
   * Returns a condition like {@link #equalTo} that only an index look-up for each row can serve.
   * Given a plain equality, the planner joins by a scan of any table that it takes to be small.
   */
  Condition lookedUp(int count) {
    return DSL.and(
        IntStream.range(0, count)
            .mapToObj(i ->
                columns.get(i).declaration().isArray()
                    ? target(i).eq(value(i))
                    : DSL.condition(
                        "{0} = any({1}{2}{3})",
                        target(i), DSL.raw("array["), value(i), DSL.raw("]")))
            .toList());
  }

  private Field<Object> target(int column) {
    return Syntax.field("t", columns.get(column).column().name());
  }

  /** Binds rows that hold just the layout's columns, and returns the next index. */
  static int bind(
      PreparedStatement statement, int firstIndex, Layout layout, List<@Nullable Object[]> rows)
      throws SQLException {
    return bind(statement, firstIndex, layout, rows, column -> column);
  }

  /** Binds the layout's columns out of whole rows, and returns the next index. */
  static int bindFromRows(
      PreparedStatement statement, int firstIndex, Layout layout, List<@Nullable Object[]> rows)
      throws SQLException {
    return bind(statement, firstIndex, layout, rows, layout::position);
  }

  private static int bind(
      PreparedStatement statement,
      int firstIndex,
      Layout layout,
      List<@Nullable Object[]> rows,
      IntUnaryOperator positions)
      throws SQLException {
    for (int column = 0; column < layout.size(); column++) {
      PostgresMapping mapping = (PostgresMapping) layout.mappings().get(column);
      @Nullable Object[] values =
          switch (mapping.column().kind()) {
            case INTEGER -> new Long[rows.size()];
            case BINARY -> new byte[rows.size()][];
            default -> new String[rows.size()];
          };
      int position = positions.applyAsInt(column);
      int next = 0;
      for (@Nullable Object[] row : rows) {
        values[next++] = mapping.toBound(row[position]);
      }
      statement.setObject(firstIndex + column, values);
    }
    return firstIndex + layout.size();
  }
}
