package dev.tidemark.postgresql;

import static dev.tidemark.postgresql.PostgresSyntax.SQL;

import dev.tidemark.engine.dialect.CheckConstraints;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.Layout;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.dialect.Syntax;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import org.jooq.QueryPart;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** The check constraints of a PostgreSQL table, with one query for each. */
final class PostgresChecks extends CheckConstraints {
  private static final String CONDITIONS =
      "select pg_get_expr(conbin, conrelid) from pg_constraint"
          + " where conrelid = ?::text::regclass and contype = 'c'";

  private final String name;

  PostgresChecks(SqlTable table) {
    super(table);
    this.name = SQL.quoted(table.schema().name());
  }

  @Override
  protected List<String> conditions(Connection connection) throws SQLException {
    return Jdbc.query(connection, CONDITIONS, rows -> rows.getString(1), name);
  }

  @Override
  protected void find(
      Connection connection,
      QueryPart condition,
      Layout columns,
      List<@Nullable Object[]> rows,
      BitSet broken)
      throws SQLException {
    Unnest given = new Unnest(columns);
    String sql =
        SQL.render(
            "select p.n from {0} where (select not ({1}) from (select {2}) t({3}))",
            given.table(), condition, DSL.list(given.values()), Syntax.names(columns.names()));
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      Unnest.bindFromRows(statement, 1, columns, rows);
      try (ResultSet found = statement.executeQuery()) {
        while (found.next()) {
          broken.set(found.getInt(1) - 1);
        }
      }
    }
  }
}
