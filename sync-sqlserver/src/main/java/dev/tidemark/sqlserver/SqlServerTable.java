package dev.tidemark.sqlserver;

import static dev.tidemark.sqlserver.SqlServerSyntax.TSQL;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.Dialect;
import dev.tidemark.engine.dialect.FatalWrites;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.KeyCounter;
import dev.tidemark.engine.dialect.Layout;
import dev.tidemark.engine.dialect.RowUpdate;
import dev.tidemark.engine.dialect.SqlTable;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads and writes a table with one statement for each batch of rows. */
final class SqlServerTable extends SqlTable {
  private final SetStatements statements;
  private final Layout selected;
  private final FatalWrites inserts;
  private final FatalWrites updates;
  private final FatalWrites deletes;
  private final Cache<List<Object>, SetStatement> cache =
      Caffeine.newBuilder().maximumSize(64).executor(Runnable::run).build();

  SqlServerTable(Dialect dialect, TableSchema schema) {
    super(dialect, schema);
    this.statements = new SetStatements(schema);
    this.inserts = new FatalWrites(dialect.transactions());
    this.updates = new FatalWrites(dialect.transactions());
    this.deletes = new FatalWrites(dialect.transactions());
    this.selected = layoutOf(statements.selected());
  }

  @Override
  public void match(
      Connection connection,
      List<String> columns,
      List<@Nullable Object[]> probes,
      boolean lock,
      Matches matches)
      throws SQLException {
    statement(() -> statements.select(columns, lock), "match", columns, lock)
        .run(connection, probes, rows -> matches.found(rows.getInt(1), readRow(rows)));
  }

  private @Nullable Object[] readRow(ResultSet rows) throws SQLException {
    @Nullable Object[] values = selected.read(rows, 2);
    @Nullable Object[] row = new Object[values.length];
    for (int i = 0; i < values.length; i++) {
      row[selected.position(i)] = values[i];
    }
    return row;
  }

  @Override
  public BitSet contains(
      Connection connection, List<String> columns, List<@Nullable Object[]> probes)
      throws SQLException {
    BitSet found = new BitSet();
    statement(() -> statements.contains(columns), "contains", columns)
        .run(connection, probes, rows -> found.set(rows.getInt(1)));
    return found;
  }

  // Constraints are checked when the one statement ends, so the rows' order does not matter.
  @Override
  public void insert(Connection connection, List<@Nullable Object[]> rows) throws SQLException {
    inserts.write(connection, rows, row -> row, some -> sendInserts(connection, some));
  }

  // Under IGNORE_DUP_KEY only the count tells of a duplicate. A host's trigger may return rows too.
  private void sendInserts(Connection connection, List<@Nullable Object[]> some)
      throws SQLException {
    SetStatement insert = statement(statements::insert, "insert");
    Layout staged = layoutOf(insert.columns());
    @Nullable Object[] last = new Object[1];
    insert.run(
        connection, some.stream().map(staged::pick).toList(), row -> last[0] = row.getObject(1));
    if (last[0] instanceof Number taken && taken.longValue() < some.size()) {
      throw Errors.ignoredDuplicate(schema().name());
    }
  }

  @Override
  public void update(Connection connection, List<RowUpdate> rows) throws SQLException {
    updates.write(connection, rows, RowUpdate::after, some -> sendUpdates(connection, some));
  }

  private void sendUpdates(Connection connection, List<RowUpdate> some) throws SQLException {
    List<String> changed = changedBy(some).names();
    if (changed.isEmpty()) {
      return;
    }
    SetStatement update =
        statement(() -> statements.update(schema().columns(changed)), "update", changed);
    Layout staged = layoutOf(update.columns());
    List<@Nullable Object[]> rows = new ArrayList<>(some.size());
    for (RowUpdate each : some) {
      @Nullable Object[] row = staged.pick(each.after());
      System.arraycopy(key().pick(each.before()), 0, row, 0, key().size());
      rows.add(row);
    }
    update.run(connection, rows, Batches.IGNORE);
  }

  @Override
  public void delete(Connection connection, List<@Nullable Object[]> keys) throws SQLException {
    SetStatement delete = statement(statements::delete, "delete");
    deletes.write(
        connection, keys, key -> key, some -> delete.run(connection, some, Batches.IGNORE));
  }

  @Override
  public Optional<KeyCounter> keyCounter() {
    return IdentityCounter.of(schema());
  }

  @Override
  public long estimateRows(Connection connection) throws SQLException {
    return Jdbc.queryLong(
        connection,
        TSQL.render(
            "select sum(rows) from sys.partitions where object_id = object_id({0}) and index_id < 2",
            TSQL.nameAsText(schema().name())));
  }

  // An allocation unit names its partition in one way for rows and another for LOBs.
  @Override
  public long storedBytes(Connection connection) throws SQLException {
    return Jdbc.queryLong(
        connection,
        TSQL.render(
            """
            if object_id(N'sys.allocation_units') is null select 0;
            else select 8192 * sum(a.used_pages) from sys.partitions as p
              join sys.allocation_units as a
                on a.container_id = case when a.type = 2 then p.partition_id else p.hobt_id end
              where p.object_id = object_id({0});\
            """,
            TSQL.nameAsText(schema().name())));
  }

  private SetStatement statement(Supplier<SetStatement> write, Object... name) {
    return cache.get(List.of(name), _ -> write.get());
  }

  private Layout layoutOf(List<Column> columns) {
    return layout(columns.stream().map(Column::name).toList());
  }
}
