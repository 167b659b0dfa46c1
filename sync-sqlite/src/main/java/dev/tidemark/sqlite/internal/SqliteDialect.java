package dev.tidemark.sqlite.internal;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Catalog;
import dev.tidemark.engine.dialect.ColumnMapping;
import dev.tidemark.engine.dialect.CycleWriter;
import dev.tidemark.engine.dialect.Ddl;
import dev.tidemark.engine.dialect.Dialect;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.PendingLog;
import dev.tidemark.engine.dialect.RowUpdate;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.dialect.Syntax;
import dev.tidemark.engine.dialect.Transactions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * SQLite, through sqlite-jdbc. An instance serves one database: it keeps what that database's
 * catalog holds beyond the portable schema, such as the expressions of unique indexes.
 */
public final class SqliteDialect implements Dialect {
  private final Definitions definitions;
  private final Set<String> keyColumns;
  private final @Nullable TableName table;

  /** Creates the dialect of one database. */
  public SqliteDialect() {
    this(new Definitions(), Set.of(), null);
  }

  private SqliteDialect(
      Definitions definitions, Set<String> keyColumns, @Nullable TableName table) {
    this.table = table;
    this.definitions = definitions;
    this.keyColumns = keyColumns;
  }

  @Override
  public String product() {
    return "SQLite";
  }

  @Override
  public Syntax syntax() {
    return SqliteSyntax.INSTANCE;
  }

  @Override
  public Ddl ddl() {
    return new SqliteDdl(definitions);
  }

  @Override
  public Transactions transactions() {
    return new SqliteTransactions();
  }

  /** The counter alone can repeat, after a rollback or in a file put back from a backup. */
  @Override
  public Object catalogStamp(Connection connection) throws SQLException {
    return List.of(
        TimeNumber.driverZone(),
        Jdbc.queryLong(connection, "pragma main.schema_version"),
        Jdbc.query(
            connection,
            "select rowid || ' ' || name from main.sqlite_master order by rowid desc limit 1",
            rows -> rows.getString(1)));
  }

  @Override
  public Catalog readCatalog(Connection connection) throws SQLException {
    return new CatalogReader(connection).read(definitions);
  }

  @Override
  public ColumnMapping mapping(Column column) {
    return new SqliteMapping(column, keyColumns.contains(column.name()), table);
  }

  @Override
  public SqlTable table(TableSchema table) {
    return new SqliteTable(
        new SqliteDialect(definitions, Set.copyOf(table.primaryKey()), table.name()),
        definitions,
        table);
  }

  @Override
  public void overwrite(
      Connection connection, Capture capture, SqlTable rows, List<RowUpdate> updates)
      throws SQLException {
    Overwrite.run(connection, rows, updates);
  }

  @Override
  public PendingLog pendingLog(Capture capture) {
    SqlTable keys = table(capture.table().project(capture.table().primaryKey()));
    return new SqliteLog(
        new SqliteDialect(definitions, Set.copyOf(capture.logKeyColumns()), null), capture, keys);
  }

  /** Any other column of integers can hold text as well. */
  @Override
  public boolean hasIntegerKey(TableSchema table) {
    return definitions.of(table).keyIsRowid();
  }

  @Override
  public Optional<CycleWriter> cycleWriter() {
    return Optional.of(new DeferringCycleWriter(definitions));
  }

  @Override
  public List<String> problems(Connection connection, List<TableSchema> tables)
      throws SQLException {
    List<String> problems = new ArrayList<>();
    String inMemory = "select file = '' from pragma_database_list where name = 'main'";
    if (Jdbc.queryLong(connection, inMemory) == 1) {
      problems.add(
          "The SQLite database is in memory or temporary, where it has no write-ahead log for a"
              + " sync's connections to share. Keep it in a file.");
    }
    for (TableSchema table : tables) {
      Optional<Captured> captured = definitions.captured(table.name());
      if (captured.isPresent() && definitions.find(table.name()).isPresent()) {
        ZonedKeys.problem(connection, table, captured.get()).ifPresent(problems::add);
      }
      if (hasNullKey(connection, table)) {
        problems.add(
            "Table %s has a row with NULL in its primary key %s. Give the row a key, or delete it."
                .formatted(table.name(), table.primaryKey()));
      }
    }
    return problems;
  }

  private boolean hasNullKey(Connection connection, TableSchema table) throws SQLException {
    if (table.primaryKey().isEmpty() || definitions.find(table.name()).isEmpty()) {
      return false;
    }
    String anyNull =
        table.primaryKey().stream()
            .map(column -> SqliteSyntax.quoted(column) + " is null")
            .collect(joining(" or "));
    String sql =
        "select 1 from %s where %s limit 1".formatted(SqliteSyntax.quoted(table.name()), anyNull);
    return Jdbc.queryLong(connection, sql) == 1;
  }

  @Override
  public BitSet logsWithEntries(Connection connection, List<PendingLog> logs) throws SQLException {
    BitSet found = new BitSet();
    if (!logs.isEmpty()) {
      Set<Integer> marked =
          Set.copyOf(
              Jdbc.query(
                  connection, "select id from " + TrackingNames.MARKED, rows -> rows.getInt(1)));
      for (int i = 0; i < logs.size(); i++) {
        PendingLog log = logs.get(i);
        found.set(i, marked.contains(log.capture().id()) && log.hasEntries(connection));
      }
    }
    return found;
  }
}
