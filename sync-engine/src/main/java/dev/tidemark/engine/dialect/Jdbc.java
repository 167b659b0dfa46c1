package dev.tidemark.engine.dialect;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** The few shapes of JDBC call that dialects repeat. */
public final class Jdbc {
  private Jdbc() {}

  /** Runs a statement that has no parameters. */
  public static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Runs a query, and returns what the reader makes of each row. */
  public static <T> List<T> query(
      Connection connection, String sql, RowReader<T> reader, Object... parameters)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      List<T> results = new ArrayList<>();
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          results.add(reader.read(rows));
        }
      }
      return results;
    }
  }

  /** Runs a query of one number. No row, and NULL, are 0. */
  public static long queryLong(Connection connection, String sql, Object... parameters)
      throws SQLException {
    List<Long> numbers = query(connection, sql, rows -> rows.getLong(1), parameters);
    return numbers.isEmpty() ? 0 : numbers.getFirst();
  }

  /** Runs a statement once for each item, as one batch. */
  public static <T> void batch(Connection connection, String sql, List<T> items, Binder<T> binder)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (T item : items) {
        binder.bind(statement, item);
        statement.addBatch();
      }
      statement.executeBatch();
    }
  }

  /**
   * Makes a value of the current row.
   *
   * @param <T> the value's type
   */
  @FunctionalInterface
  public interface RowReader<T> {
    /** Reads the row. */
    T read(ResultSet rows) throws SQLException;
  }

  /**
   * Binds the parameters of one item.
   *
   * @param <T> the item's type
   */
  @FunctionalInterface
  public interface Binder<T> {
    /** Binds them. */
    void bind(PreparedStatement statement, T item) throws SQLException;
  }
}
