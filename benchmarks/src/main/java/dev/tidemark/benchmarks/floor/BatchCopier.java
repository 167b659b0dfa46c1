package dev.tidemark.benchmarks.floor;

import dev.tidemark.benchmarks.database.Batch;
import dev.tidemark.benchmarks.database.Product;
import dev.tidemark.benchmarks.shape.Column;
import dev.tidemark.benchmarks.shape.Table;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Look-ups by key and JDBC batches: the fastest way into an embedded database. */
class BatchCopier {
  /** Below this many rows, a second thread or a staging table costs more than it saves. */
  static final int FEW = 20;

  final Table source;
  final Table target;
  final Connection from;
  final Connection to;

  private final Product product;
  private final List<Column> columns;
  private final PreparedStatement lookUp;
  private final Batch inserts;
  private final Batch updates;
  private final Batch deletes;

  BatchCopier(Route route) throws SQLException {
    product = route.product();
    source = route.source();
    target = route.target();
    from = route.from();
    to = route.to();
    columns = source.columns();
    lookUp = from.prepareStatement(source.selectOne());
    inserts = new Batch(product, to, target.insert(1));
    updates = new Batch(product, to, target.update(target.values().size()));
    deletes = new Batch(product, to, target.delete());
  }

  /** Inserts the rows of a query. */
  void load(String query) throws Exception {
    Conveyor.<Object[]>run(chunkSize(), out -> read(from, query, out::put), this::insertAll);
  }

  /** Commits as it goes, which H2 and SQLite do faster than one huge transaction. */
  private void insertAll(Conveyor<Object[]> in) throws SQLException {
    int batches = 0;
    for (Object[] row = in.take(); row != null; row = in.take()) {
      if (inserts.add(row) && ++batches % 20 == 0) {
        to.commit();
      }
    }
    inserts.flush();
  }

  void delete(List<Object[]> keys) throws Exception {
    for (Object[] key : keys) {
      deletes.add(key);
    }
    deletes.flush();
  }

  /** Carries over the rows with these keys. */
  void write(List<Object[]> updated, List<Object[]> inserted) throws Exception {
    List<Object[]> keys = new ArrayList<>(updated);
    keys.addAll(inserted);
    if (keys.size() < FEW) {
      Deque<Object[]> rows = new ArrayDeque<>();
      lookUp(keys, rows::add);
      writeRows(updated.size(), rows::poll);
    } else {
      Conveyor.<Object[]>run(
          chunkSize(), out -> lookUp(keys, out::put), in -> writeRows(updated.size(), in::take));
    }
  }

  private void lookUp(List<Object[]> keys, Consumer<Object[]> out) throws SQLException {
    for (Object[] key : keys) {
      for (int i = 0; i < key.length; i++) {
        product.bind(lookUp, i + 1, key[i]);
      }
      try (ResultSet rows = lookUp.executeQuery()) {
        rows.next();
        out.accept(row(rows));
      }
    }
  }

  private void writeRows(int updated, Supplier<Object @Nullable []> rows) throws SQLException {
    int written = 0;
    for (Object[] row = rows.get(); row != null; row = rows.get(), written++) {
      if (written < updated) {
        updates.add(target.updateParameters(row, target.values().size()));
      } else {
        inserts.add(row);
      }
    }
    updates.flush();
    inserts.flush();
  }

  final void read(Connection connection, String query, Consumer<Object[]> out) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(10 * chunkSize());
      try (ResultSet rows = statement.executeQuery(query)) {
        while (rows.next()) {
          out.accept(row(rows));
        }
      }
    }
  }

  private Object[] row(ResultSet rows) throws SQLException {
    Object[] row = new Object[columns.size()];
    for (int i = 0; i < row.length; i++) {
      row[i] = product.read(rows, i + 1, columns.get(i).kind());
    }
    return row;
  }

  final int chunkSize() {
    return Batch.SIZE / source.shape().weight();
  }
}
