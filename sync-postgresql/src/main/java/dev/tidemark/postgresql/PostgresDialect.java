package dev.tidemark.postgresql;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Catalog;
import dev.tidemark.engine.dialect.ColumnMapping;
import dev.tidemark.engine.dialect.CycleWriter;
import dev.tidemark.engine.dialect.Ddl;
import dev.tidemark.engine.dialect.Dialect;
import dev.tidemark.engine.dialect.PendingLog;
import dev.tidemark.engine.dialect.RowUpdate;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.dialect.Syntax;
import dev.tidemark.engine.dialect.Transactions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** PostgreSQL. Each provider has its own, which remembers what it last saw of the catalog. */
final class PostgresDialect implements Dialect {
  private final PostgresDdl ddl = new PostgresDdl();
  private final Transactions transactions = new PostgresTransactions();
  private final CatalogStamp catalogStamp = new CatalogStamp();
  private volatile Map<TableName, List<String>> heirs = Map.of();

  @Override
  public String product() {
    return "PostgreSQL";
  }

  @Override
  public Syntax syntax() {
    return PostgresSyntax.SQL;
  }

  @Override
  public Ddl ddl() {
    return ddl;
  }

  @Override
  public Transactions transactions() {
    return transactions;
  }

  @Override
  public Object catalogStamp(Connection connection) throws SQLException {
    return catalogStamp.read(connection);
  }

  @Override
  public Catalog readCatalog(Connection connection) throws SQLException {
    CatalogReader reader = new CatalogReader(connection);
    Catalog catalog = reader.read();
    ddl.notePartitions(reader.partitions());
    heirs = reader.heirs();
    return catalog;
  }

  @Override
  public ColumnMapping mapping(Column column) {
    return new PostgresMapping(column);
  }

  @Override
  public SqlTable table(TableSchema table) {
    return new PostgresTable(this, table);
  }

  @Override
  public void overwrite(
      Connection connection, Capture capture, SqlTable rows, List<RowUpdate> updates)
      throws SQLException {
    new KeepingTriggers(capture).around(connection, () -> rows.update(connection, updates));
  }

  @Override
  public PendingLog pendingLog(Capture capture) {
    return new PostgresLog(this, capture);
  }

  @Override
  public Optional<CycleWriter> cycleWriter() {
    return Optional.of(new PostgresCycleWriter());
  }

  @Override
  public List<String> problems(Connection connection, List<TableSchema> tables)
      throws SQLException {
    return Problems.of(connection, tables);
  }

  @Override
  public BitSet logsWithEntries(Connection connection, List<PendingLog> logs) throws SQLException {
    Map<TableName, List<String>> untracked = heirs;
    for (int i = 0; i < logs.size() && !untracked.isEmpty(); i++) {
      TableName table = logs.get(i).capture().table().name();
      Heirs.checkEmpty(connection, table, untracked.getOrDefault(table, List.of()));
    }
    return PostgresLog.withEntries(connection, logs);
  }
}
