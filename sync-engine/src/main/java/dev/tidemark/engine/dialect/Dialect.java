package dev.tidemark.engine.dialect;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** One database product. An instance serves one database, and is thread-safe. */
public interface Dialect {

  /** Returns the product's name, such as {@code H2}. */
  String product();

  /** Returns how its SQL is spelled. */
  Syntax syntax();

  /** Returns how its objects are created and dropped. */
  Ddl ddl();

  /** Returns how its transactions are run. */
  Transactions transactions();

  /**
   * Returns a value that is not equal to an earlier one whenever the catalog has changed since.
   * Every sync asks, so it must be cheap.
   */
  Object catalogStamp(Connection connection) throws SQLException;

  /** Reads every table that the user can see, Tidemark's own included. */
  Catalog readCatalog(Connection connection) throws SQLException;

  /** Returns how a column's values pass through JDBC. */
  ColumnMapping mapping(Column column);

  /**
   * Returns the statements for a table: a host's or a tracking table, with all of its columns or
   * only some. The engine keeps the result until the catalog changes.
   */
  SqlTable table(TableSchema table);

  /** Returns the statements for a table's pending log. */
  PendingLog pendingLog(Capture capture);

  /** Returns whether the table's key is one column that can hold nothing but integers. */
  default boolean hasIntegerKey(TableSchema table) {
    return table.primaryKey().size() == 1
        && table.keyColumns().getFirst().kind() == ValueKind.INTEGER;
  }

  /** Returns about what a row of a version table takes with its index entries, its key aside. */
  default long bytesPerVersion() {
    return 100;
  }

  /**
   * Updates rows that this transaction has just written, so that they keep the given values even
   * where a host's trigger stamps every update. A database that cannot do that updates as usual.
   */
  default void overwrite(
      Connection connection, Capture capture, SqlTable rows, List<RowUpdate> updates)
      throws SQLException {
    rows.update(connection, updates);
  }

  /** Returns whether a unique column may hold NULL in many rows. */
  default boolean nullsAreDistinct() {
    return true;
  }

  /** Returns how rows that refer to each other through NOT NULL columns are written, if at all. */
  default Optional<CycleWriter> cycleWriter() {
    return Optional.empty();
  }

  /** Returns why the tables cannot be tracked in this database as it is set up, with remedies. */
  default List<String> problems(Connection connection, List<TableSchema> tables)
      throws SQLException {
    return List.of();
  }

  /** Returns the positions of the logs that hold committed entries, without waiting for writers. */
  default BitSet logsWithEntries(Connection connection, List<PendingLog> logs) throws SQLException {
    BitSet found = new BitSet();
    for (int i = 0; i < logs.size(); i++) {
      found.set(i, logs.get(i).hasEntries(connection));
    }
    return found;
  }
}
