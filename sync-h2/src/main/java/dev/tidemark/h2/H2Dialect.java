package dev.tidemark.h2;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Catalog;
import dev.tidemark.engine.dialect.ColumnMapping;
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
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** H2 2.x. */
final class H2Dialect implements Dialect {
  private final Syntax syntax = new H2Syntax();
  private final Ddl ddl = new H2Ddl(syntax);
  private final Transactions transactions = new H2Transactions();

  private volatile Map<TableName, Catalog.Table> tables = Map.of();
  private volatile boolean emptyTextIsNull;

  @Override
  public String product() {
    return "H2";
  }

  @Override
  public Syntax syntax() {
    return syntax;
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
    try {
      return Jdbc.query(connection, Routine.CATALOG_STAMP.call(), row -> row.getString(1));
    } catch (SQLException e) {
      if (Routine.isMissing(e)) {
        return new Object(); // Not provisioned, so the catalog is read each time.
      }
      throw e;
    }
  }

  @Override
  public Catalog readCatalog(Connection connection) throws SQLException {
    Catalog catalog = new H2Catalog(connection).read();
    tables = catalog.tables();
    emptyTextIsNull = Jdbc.queryLong(connection, "select case when '' is null then 1 end") == 1;
    return catalog;
  }

  @Override
  public ColumnMapping mapping(Column column) {
    boolean isText = column.kind() == ValueKind.TEXT || column.kind() == ValueKind.CHAR;
    return emptyTextIsNull && isText ? new NonEmptyText(column) : H2Mapping.of(column);
  }

  @Override
  public SqlTable table(TableSchema table) {
    Catalog.Table whole = tables.get(table.name());
    return new H2Table(this, table, whole == null ? table : whole.schema());
  }

  @Override
  public void overwrite(
      Connection connection, Capture capture, SqlTable rows, List<RowUpdate> updates)
      throws SQLException {
    H2Overwrite.run(connection, syntax, rows, updates);
  }

  @Override
  public PendingLog pendingLog(Capture capture) {
    return new H2Log(this, capture);
  }

  @Override
  public long bytesPerVersion() {
    return 24;
  }

  @Override
  public BitSet logsWithEntries(Connection connection, List<PendingLog> logs) throws SQLException {
    Set<Object> filled =
        Jdbc.query(
                connection,
                Routine.FILLED_LOGS.call(),
                row -> Set.of((Object[]) row.getArray(1).getArray()))
            .getFirst();
    BitSet found = new BitSet();
    for (int i = 0; i < logs.size() && !filled.isEmpty(); i++) {
      PendingLog log = logs.get(i);
      found.set(
          i, filled.contains(log.capture().log().name().name()) && log.hasEntries(connection));
    }
    return found;
  }
}
