package dev.tidemark.benchmarks.workload;

import dev.tidemark.benchmarks.database.Batch;
import dev.tidemark.benchmarks.database.Pair;
import dev.tidemark.benchmarks.database.Product;
import dev.tidemark.benchmarks.database.Sql;
import dev.tidemark.benchmarks.shape.Shape;
import dev.tidemark.benchmarks.shape.Table;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The application at one side. It prepares its writes first, so that timing them times no more, and
 * makes the same ones in every table.
 */
final class Host implements AutoCloseable {
  // SQL Server takes 2,100 parameters in a request.
  private static final int MAX_PARAMETERS = 2000;
  private static final Pattern PENDING_LOG =
      Pattern.compile("(?i)(_tidemark_)?log_" + Shape.TABLE + "\\d*_\\d+");

  private final Product product;
  private final String url;
  private final List<Table> tables;
  private final Table model;
  private @Nullable Connection connection;
  private int revision;
  private long lastNumber;
  private long rows;

  /** One statement with many sets of parameters, and the keys that they touch. */
  record Writes(
      Function<Table, String> sql, List<Object[]> parameters, List<Object[]> keys, int addedRows) {}

  /** Two hosts that start from different revisions never write the same values. */
  Host(Pair pair, String url, int revision) {
    this.product = pair.product();
    this.url = url;
    this.tables = pair.tables();
    this.model = tables.getFirst();
    this.revision = revision;
  }

  /** Stays open until the host is closed, or an embedded database would lose its cache. */
  Connection connection() throws SQLException {
    if (connection == null) {
      connection = DriverManager.getConnection(url);
    }
    return connection;
  }

  void createTables(boolean strict) throws SQLException {
    for (Table table : tables) {
      Sql.execute(connection(), table.create(product::type, strict));
    }
  }

  /** Returns the number of rows that all tables should hold. */
  long rows() {
    return rows * tables.size();
  }

  /** Adds rows as fast as statements that fire triggers allow, in flat memory. */
  void fill(int count) throws SQLException {
    int width = model.columns().size();
    int perStatement = Math.min(MAX_PARAMETERS / width, 100 / model.shape().weight());
    int statements = count / perStatement;
    connection().setAutoCommit(false);
    for (Table table : tables) {
      long number = lastNumber;
      try (Batch batch = new Batch(product, connection(), table.insert(perStatement))) {
        for (int i = 1; i <= statements; i++) {
          Object[] parameters = new Object[perStatement * width];
          for (int row = 0; row < perStatement; row++) {
            System.arraycopy(table.row(++number, 0), 0, parameters, row * width, width);
          }
          batch.add(parameters);
          if (i % 50 == 0) {
            batch.flush();
            connection().commit();
          }
        }
        batch.flush();
      }
    }
    lastNumber += (long) statements * perStatement;
    rows += (long) statements * perStatement;
    write(inserts(next(count % perStatement)));
  }

  /** Returns the numbers of so many new rows. */
  long[] next(int count) {
    lastNumber += count;
    return LongStream.rangeClosed(lastNumber - count + 1, lastNumber).toArray();
  }

  /** Returns the numbers of so many different rows from all over the table, the same each time. */
  long[] pick(int count) {
    return new SplittableRandom(1).longs(1, lastNumber + 1).distinct().limit(count).toArray();
  }

  Writes inserts(long[] numbers) {
    List<Object[]> parameters = each(numbers, number -> model.row(number, 0));
    return new Writes(table -> table.insert(1), parameters, keys(numbers), numbers.length);
  }

  Writes updates(long[] numbers) {
    return updates(numbers, ++revision);
  }

  /** Revision 0 puts back what the rows were inserted with. */
  Writes updates(long[] numbers, int revision) {
    List<Object[]> parameters =
        each(numbers, number -> model.updateParameters(model.row(number, revision), Table.EDITED));
    return new Writes(table -> table.update(Table.EDITED), parameters, keys(numbers), 0);
  }

  Writes spoils(long[] numbers) {
    return new Writes(Table::spoil, keys(numbers), keys(numbers), 0);
  }

  Writes deletes(long[] numbers) {
    return new Writes(Table::delete, keys(numbers), keys(numbers), -numbers.length);
  }

  /** Runs single-row statements in JDBC batches, with a commit after each, and returns the keys. */
  List<Object[]> write(Writes writes) throws SQLException {
    connection().setAutoCommit(false);
    for (int i = 0; i < tables.size(); i++) {
      Table table = tables.get(writes.addedRows() < 0 ? tables.size() - 1 - i : i);
      try (Batch batch = new Batch(product, connection(), writes.sql().apply(table))) {
        for (Object[] parameters : writes.parameters()) {
          if (batch.add(parameters)) {
            connection().commit();
          }
        }
        batch.flush();
      }
    }
    connection().commit();
    connection().setAutoCommit(true);
    rows += writes.addedRows();
    return writes.keys();
  }

  /** Writes as a bulk load does that bypasses the triggers: what they log is thrown away. */
  List<Object[]> writePastTriggers(Writes writes) throws SQLException {
    write(writes);
    List<String> logs = new ArrayList<>();
    try (ResultSet all = connection().getMetaData().getTables(null, null, "%", null)) {
      while (all.next()) {
        String schema = all.getString("TABLE_SCHEM");
        String name = all.getString("TABLE_NAME");
        if (PENDING_LOG.matcher(name).matches()) {
          logs.add(schema == null ? name : schema + "." + name);
        }
      }
    }
    for (String log : logs) {
      Sql.execute(connection(), "DELETE FROM " + log);
    }
    return writes.keys();
  }

  List<Object[]> keys(long[] numbers) {
    return each(numbers, model.shape()::key);
  }

  private static List<Object[]> each(long[] numbers, LongFunction<Object[]> parameters) {
    return LongStream.of(numbers).sorted().mapToObj(parameters).toList();
  }

  @Override
  public void close() throws SQLException {
    if (connection != null) {
      connection.close();
      connection = null;
    }
  }
}
