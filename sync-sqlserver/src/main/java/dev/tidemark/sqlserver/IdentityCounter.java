package dev.tidemark.sqlserver;

import static dev.tidemark.sqlserver.SqlServerSyntax.TSQL;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.Expression;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.KeyCounter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Optional;
import org.jooq.QueryPart;
import org.jooq.impl.DSL;

/** The counter of an identity key. An insert that brings a greater key moves it, unasked. */
final class IdentityCounter implements KeyCounter {
  private final TableName table;

  private IdentityCounter(TableName table) {
    this.table = table;
  }

  /** Returns the counter of a table whose key is one identity column that counts upwards. */
  static Optional<KeyCounter> of(TableSchema table) {
    return table.primaryKey().size() == 1 && countsUpwards(table.keyColumns().getFirst())
        ? Optional.of(new IdentityCounter(table.name()))
        : Optional.empty();
  }

  private static boolean countsUpwards(Column column) {
    Expression seedAndStep = column.expression();
    return column.generation().isIdentity()
        && (seedAndStep == null || !seedAndStep.sql().contains(", -"));
  }

  // Until a table has had a row, its current value is the next one.
  @Override
  public long peek(Connection connection) throws SQLException {
    return Jdbc.queryLong(
        connection,
        TSQL.render(
            """
            select ident_current({0}) + case when exists (
              select 1 from sys.identity_columns
              where object_id = object_id({0}) and last_value is null)
            then 0 else ident_incr({0}) end\
            """,
            TSQL.nameAsText(table)));
  }

  @Override
  public long reserve(Connection connection, long numbers) throws SQLException {
    Batches.run(
        connection,
        TSQL.render("select top (1) 1 from {0}", TSQL.hinted(table, "t", "tablockx, holdlock")),
        Batches.IGNORE);
    long first = peek(connection);
    // The next insert draws this number if the table never had a row, and else the one after it.
    long past = Math.addExact(first, numbers);
    String name = TSQL.render(TSQL.name(table));
    QueryPart text =
        US_ASCII.newEncoder().canEncode(name) ? DSL.inline(name) : SqlServerSyntax.literal(name);
    Batches.run(
        connection,
        TSQL.render("dbcc checkident ({0}, reseed, {1}) with no_infomsgs", text, DSL.inline(past)),
        Batches.IGNORE);
    return first;
  }

  @Override
  public boolean keepsToRange() {
    return false;
  }

  @Override
  public void restart(Connection connection, long next) throws SQLException {
    throw new SQLFeatureNotSupportedException(
        "The identity of table " + table + " cannot keep to a range: greater keys move it.");
  }
}
