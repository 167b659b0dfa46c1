package dev.tidemark.engine.dialect;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jooq.Field;
import org.jooq.QueryPart;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * Tries many rows against a table's check constraints, without writing them. The answer is a hint
 * that spares the search for bad rows: only a write decides. It may fail, but must leave the
 * transaction fit to roll back to a savepoint.
 */
public abstract class CheckConstraints {
  private static final int ROWS_AT_ONCE = 50;

  private final SqlTable table;

  /** Serves one table. */
  protected CheckConstraints(SqlTable table) {
    this.table = table;
  }

  /** Returns the positions of the whole rows that seem to break a constraint. */
  public final BitSet brokenBy(Connection connection, List<@Nullable Object[]> rows)
      throws SQLException {
    BitSet broken = new BitSet();
    for (String condition : conditions(connection)) {
      String text = condition.toLowerCase(Locale.ROOT);
      List<String> mentioned =
          table.schema().columnNames().stream()
              .filter(name -> text.contains(name.toLowerCase(Locale.ROOT)))
              .toList();
      if (!mentioned.isEmpty()) {
        find(connection, DSL.raw(condition), table.layout(mentioned), rows, broken);
      }
    }
    return broken;
  }

  /** Returns the SQL of each constraint's condition. */
  protected abstract List<String> conditions(Connection connection) throws SQLException;

  /** Sets the position of each row for which a condition on some of its columns is false. */
  protected void find(
      Connection connection,
      QueryPart condition,
      Layout columns,
      List<@Nullable Object[]> rows,
      BitSet broken)
      throws SQLException {
    Syntax syntax = table.syntax();
    String values =
        syntax.render(
            DSL.list(
                columns.mappings().stream()
                    .map(each ->
                        DSL.sql("{0} as {1}", parameter(each), DSL.name(each.column().name())))
                    .toList()));
    String given =
        IntStream.range(0, ROWS_AT_ONCE)
            .mapToObj(n -> "select " + n + " as tidemark_n, " + values)
            .collect(Collectors.joining(" union all "));
    String sql =
        syntax.render(
            "select tidemark_n from ({0}) as {1} where not ({2})",
            DSL.raw(given), DSL.name(table.schema().name().name()), condition);
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int first = 0; first < rows.size(); first += ROWS_AT_ONCE) {
        // The last row fills the places that are left.
        int last = rows.size() - 1;
        for (int n = 0, index = 1; n < ROWS_AT_ONCE; n++) {
          index = columns.bindFromRow(statement, index, rows.get(Math.min(first + n, last)));
        }
        try (ResultSet found = statement.executeQuery()) {
          while (found.next()) {
            broken.set(Math.min(first + found.getInt(1), last));
          }
        }
      }
    }
  }

  /** Returns a parameter that has the type of its column. */
  protected Field<Object> parameter(ColumnMapping column) {
    return column.placeholder();
  }
}
