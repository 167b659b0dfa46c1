package dev.tidemark.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Row;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs SQL as a host application would. Statements may hold {@link Placeholder placeholders}, and
 * values come back as {@link DatabaseFactory#read} gives them: every integer is a {@code Long}.
 */
public abstract class SqlRunner {
  private final DatabaseFactory factory;

  SqlRunner(DatabaseFactory factory) {
    this.factory = factory;
  }

  /** Work that is lent a connection. */
  @FunctionalInterface
  public interface Work<T> {
    /** Does the work, leaving the connection open. */
    T run(Connection connection) throws SQLException;
  }

  abstract <T> T lend(Work<T> work) throws SQLException;

  /** Returns the factory that made the database. */
  public DatabaseFactory factory() {
    return factory;
  }

  /** Lends a connection to plain JDBC code. */
  public <T> T jdbc(Work<T> work) {
    return attempt("JDBC", work);
  }

  /** Runs statements, one after another. */
  public void execute(String... statements) {
    execute(List.of(statements));
  }

  /** Runs statements, one after another. */
  public void execute(List<String> statements) {
    for (String sql : statements) {
      attempt(
          sql,
          connection -> {
            try (Statement statement = connection.createStatement()) {
              return statement.execute(Placeholder.expand(sql, factory));
            }
          });
    }
  }

  /** Runs a script of many statements, by {@link DatabaseFactory#runScript}. */
  public void runScript(String script) {
    attempt(
        script,
        connection -> {
          factory.runScript(connection, script);
          return script;
        });
  }

  /** Runs a statement with parameters, and returns its update count. */
  public int update(String sql, @Nullable Object... parameters) {
    return attempt(
        sql,
        connection -> {
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, Arrays.asList(parameters));
            return statement.executeUpdate();
          }
        });
  }

  /** Runs a statement as one batch, with the parameters of each number from first to last. */
  public int[] batch(String sql, int first, int last, IntFunction<List<?>> parameters) {
    return attempt(
        sql,
        connection -> {
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = first; i <= last; i++) {
              bind(statement, parameters.apply(i));
              statement.addBatch();
            }
            return statement.executeBatch();
          }
        });
  }

  /** Returns the rows of a query, with their column names. */
  public List<Row> query(String sql, @Nullable Object... parameters) {
    return attempt(
        sql,
        connection -> {
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, Arrays.asList(parameters));
            try (ResultSet result = statement.executeQuery()) {
              return read(result);
            }
          }
        });
  }

  /** Returns the values of a query's rows, to compare with {@link TestDatabase#row}. */
  public List<List<@Nullable Object>> rows(String sql, @Nullable Object... parameters) {
    return query(sql, parameters).stream().map(Row::values).toList();
  }

  /** Returns the first column of a query. */
  public List<@Nullable Object> column(String sql, @Nullable Object... parameters) {
    List<@Nullable Object> values = new ArrayList<>();
    query(sql, parameters).forEach(each -> values.add(each.values().getFirst()));
    return values;
  }

  /** Returns the value of a query that has exactly one row. */
  public @Nullable Object value(String sql, @Nullable Object... parameters) {
    List<@Nullable Object> values = column(sql, parameters);
    assertThat(values).as("the rows of %s", sql).hasSize(1);
    return values.getFirst();
  }

  /** Returns the whole number that a query finds, whatever its SQL type. */
  public long number(String sql, @Nullable Object... parameters) {
    return new BigDecimal(String.valueOf(value(sql, parameters))).longValueExact();
  }

  /** Returns the number of rows in a table, named as in SQL. */
  public long count(String table) {
    return number("SELECT COUNT(*) FROM " + table);
  }

  private <T> T attempt(String doing, Work<T> work) {
    try {
      return lend(work);
    } catch (SQLException e) {
      throw new SqlFailure(doing.substring(0, Math.min(doing.length(), 300)), e);
    }
  }

  private void bind(PreparedStatement statement, List<?> values) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      factory.bind(statement, i + 1, values.get(i));
    }
  }

  private List<Row> read(ResultSet result) throws SQLException {
    List<String> labels = new ArrayList<>();
    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
      labels.add(result.getMetaData().getColumnLabel(i));
    }
    List<String> columns = List.copyOf(labels);
    List<Row> rows = new ArrayList<>();
    while (result.next()) {
      List<@Nullable Object> values = new ArrayList<>();
      for (int i = 1; i <= columns.size(); i++) {
        values.add(factory.read(result, i));
      }
      rows.add(new Row(columns, values));
    }
    return rows;
  }
}
