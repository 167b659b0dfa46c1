package dev.tidemark.sqlserver;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.Expression;
import dev.tidemark.api.schema.Generation;
import dev.tidemark.engine.dialect.Failure;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.TransactionEndedException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Reads the formulas of computed columns. They are needed only to repeat a table elsewhere, so one
 * that cannot be had is left empty, and the new table gets a plain column that receives the values.
 */
final class Formulas {
  private static final String QUERY =
      "select column_id, definition, is_persisted from sys.computed_columns where object_id = ?";

  // Babelfish fails to print some formulas, and ends the transaction that asks it to.
  private final Set<Integer> unreadable = ConcurrentHashMap.newKeySet();

  void read(Connection connection, int id, TableParts table) throws SQLException {
    if (unreadable.contains(id)
        || table.columns.values().stream().noneMatch(c -> c.generation() == Generation.COMPUTED)) {
      return;
    }
    try {
      Jdbc.query(connection, QUERY, row -> Map.entry(row.getInt(1), formula(row)), id)
          .forEach(found ->
              table.columns.computeIfPresent(
                  found.getKey(), (_, column) -> with(column, found.getValue())));
    } catch (SQLException e) {
      Failure failure = Errors.classify(e);
      if (failure == Failure.BUSY || failure == Failure.DISCONNECTED) {
        throw e;
      }
      unreadable.add(id);
      if (!connection.getAutoCommit()) {
        throw new TransactionEndedException(e);
      }
    }
  }

  // The definition is NULL for a user who lacks VIEW DEFINITION.
  private static String formula(ResultSet row) throws SQLException {
    String definition = Defaults.repeatable(Objects.requireNonNullElse(row.getString(2), ""));
    return !definition.isEmpty() && row.getBoolean(3) ? definition + " persisted" : definition;
  }

  private static Column with(Column column, String formula) {
    Expression expression = new Expression(formula, Expression.Meaning.NATIVE, null);
    return new Column(
        column.name(), column.type(), column.nullable(), column.generation(), expression);
  }
}
