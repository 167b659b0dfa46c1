package dev.tidemark.sqlserver;

import static dev.tidemark.sqlserver.SqlServerSyntax.TSQL;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.Syntax;
import dev.tidemark.engine.dialect.TransactionEndedException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jooq.Field;
import org.jooq.Name;
import org.jooq.QueryPart;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * One statement that works on many rows at once, which it reads from a source named {@code s}.
 *
 * <p>A few rows go as parameters, in one round trip. More go by bulk copy into a temporary table.
 * The statement then runs as the procedure that provisioning made of it or, if there is none, as a
 * batch. A procedure's name ends in a hash of its text, so one that is out of date is never called.
 */
final class SetStatement {
  private static final int MAX_INLINE_ROWS = 32;
  // A request takes 2,100 parameters, of which the driver uses a few.
  private static final int MAX_PARAMETERS = 2000;
  private static final Name SOURCE = DSL.name("s");

  private final List<Column> columns;
  private final List<SqlServerMapping> mappings;
  private final Function<QueryPart, QueryPart> body;
  private final String reset;
  private final String stage;
  private final String stagedBody;
  private final int reads;
  private final TableName procedure;
  private final String call;
  private final Map<Integer, String> inline = new ConcurrentHashMap<>();

  /**
   * Creates the statement.
   *
   * @param columns the columns of the source
   * @param body makes the SQL that reads a source
   * @param reset what undoes the body's session settings, should it stop halfway
   */
  SetStatement(
      TableName table,
      String verb,
      List<Column> columns,
      Function<QueryPart, QueryPart> body,
      String reset) {
    this.columns = columns;
    this.mappings = columns.stream().map(SqlServerMapping::new).toList();
    this.body = body;
    this.reset = reset;
    this.stage = "#" + Procedures.prefix(table) + verb;
    this.stagedBody =
        TSQL.render(body.apply(DSL.sql("dbo.{0} as {1}", DSL.unquotedName(stage), SOURCE)));
    this.reads = stagedBody.split(stage, -1).length - 1;
    this.procedure = Procedures.name(table, verb, stagedBody);
    this.call =
        TSQL.render(
                "if object_id({0}, N'P') is not null exec {1};\n",
                TSQL.nameAsText(procedure), TSQL.name(procedure))
            + "else begin\n"
            + stagedBody
            + "\nend;\ndrop table "
            + stage
            + ";";
  }

  /** Returns the number of a row in the source, from 0. */
  static Field<Object> number() {
    return Syntax.field(SOURCE.last(), StagedRows.NUMBER);
  }

  /** Returns the value of a column in the source, in that column's type. */
  static Field<Object> value(List<Column> columns, Column column) {
    return new SqlServerMapping(column).converted(carried(columns, column));
  }

  /** Returns the value of a column in the source, in its carrier's type. */
  static Field<Object> carried(List<Column> columns, Column column) {
    return Syntax.field(SOURCE.last(), StagedRows.columnName(columns.indexOf(column) + 1));
  }

  /** Returns what creates the procedure. */
  String createProcedure() {
    return TSQL.render("create procedure {0} as\n", TSQL.name(procedure))
        + "set nocount on;\n"
        + stagedBody;
  }

  /** Returns the columns of the source. */
  List<Column> columns() {
    return columns;
  }

  /** Runs the statement over rows of the source's columns. */
  void run(Connection connection, List<@Nullable Object[]> rows, Batches.Rows reader)
      throws SQLException {
    try {
      if (rows.size() <= MAX_INLINE_ROWS
          && reads * rows.size() * columns.size() <= MAX_PARAMETERS) {
        runInline(connection, rows, reader);
      } else {
        new StagedRows(columns, rows).copyTo(connection, stage);
        Batches.run(connection, call, reader);
      }
    } catch (SQLException e) {
      boolean ended = cleanUp(connection, e);
      throw ended && Errors.classify(e).blamesRows() ? new TransactionEndedException(e) : e;
    } catch (RuntimeException e) {
      cleanUp(connection, e);
      throw e;
    }
  }

  /** Undoes what a failure left in the session. Returns whether it ended the transaction. */
  private boolean cleanUp(Connection connection, Exception failure) {
    try {
      boolean ended =
          !connection.getAutoCommit() && Jdbc.queryLong(connection, "select @@trancount") == 0;
      Batches.run(connection, reset + "drop table if exists " + stage + ";", Batches.IGNORE);
      return ended;
    } catch (SQLException e) {
      failure.addSuppressed(e);
      return false;
    }
  }

  private void runInline(Connection connection, List<@Nullable Object[]> rows, Batches.Rows reader)
      throws SQLException {
    String sql = inline.computeIfAbsent(rows.size(), size -> TSQL.render(body.apply(values(size))));
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      int index = 1;
      for (int read = 0; read < reads; read++) {
        for (@Nullable Object[] row : rows) {
          for (int i = 0; i < row.length; i++) {
            mappings.get(i).bind(statement, index++, row[i]);
          }
        }
      }
      Batches.drain(statement, statement.execute(), reader);
    }
  }

  private QueryPart values(int rows) {
    QueryPart parameters = DSL.list(mappings.stream().map(SqlServerMapping::parameter).toList());
    return DSL.sql(
        "(values {0}) as {1} ({2})",
        DSL.list(
            IntStream.range(0, rows)
                .mapToObj(n -> DSL.sql("({0}, {1})", DSL.inline(n), parameters))
                .toList()),
        SOURCE,
        Syntax.names(
            IntStream.rangeClosed(0, columns.size()).mapToObj(StagedRows::columnName).toList()));
  }
}
