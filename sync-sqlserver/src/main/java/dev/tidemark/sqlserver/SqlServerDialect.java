package dev.tidemark.sqlserver;

import static dev.tidemark.sqlserver.SqlServerSyntax.TSQL;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Catalog;
import dev.tidemark.engine.dialect.ColumnMapping;
import dev.tidemark.engine.dialect.Ddl;
import dev.tidemark.engine.dialect.Dialect;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.PendingLog;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.dialect.Syntax;
import dev.tidemark.engine.dialect.Transactions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;

/** SQL Server and Azure SQL Database. */
final class SqlServerDialect implements Dialect {
  private final Formulas formulas = new Formulas();
  private final SqlServerDdl ddl = new SqlServerDdl();
  private final Transactions transactions = new SqlServerTransactions();
  private volatile boolean holdsAnyText = true;

  @Override
  public String product() {
    return "SQL Server";
  }

  @Override
  public Syntax syntax() {
    return TSQL;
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
    return CatalogReader.stamp(connection);
  }

  @Override
  public Catalog readCatalog(Connection connection) throws SQLException {
    // SQL Server stores any 16-bit unit. A server that lacks U+0000 keeps its text as UTF-8.
    holdsAnyText = Jdbc.queryLong(connection, "select datalength(nchar(0))") > 0;
    Catalog catalog = CatalogReader.read(connection, formulas);
    ddl.noteTables(catalog.tables().values().stream().map(Catalog.Table::schema).toList());
    return catalog;
  }

  @Override
  public ColumnMapping mapping(Column column) {
    return new SqlServerMapping(column, holdsAnyText);
  }

  @Override
  public SqlTable table(TableSchema table) {
    return new SqlServerTable(this, table);
  }

  @Override
  public PendingLog pendingLog(Capture capture) {
    return new SqlServerPendingLog(this, capture);
  }

  @Override
  public boolean nullsAreDistinct() {
    return false;
  }

  @Override
  public List<String> problems(Connection connection, List<TableSchema> tables)
      throws SQLException {
    return Prerequisites.unmet(connection, tables);
  }

  @Override
  public BitSet logsWithEntries(Connection connection, List<PendingLog> logs) throws SQLException {
    return SqlServerPendingLog.withEntries(connection, logs);
  }
}
