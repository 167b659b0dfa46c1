package dev.tidemark.sqlserver;

import static dev.tidemark.sqlserver.SqlServerSyntax.TSQL;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jooq.impl.DSL;

/** Names, creates and drops the procedures that select and apply a table's rows. */
final class Procedures {
  private static final int LABEL_LENGTH = 24;
  private static final int HASH_BYTES = 6;

  private Procedures() {}

  /** Returns what creates a host's table's procedures, for the columns that a sync can write. */
  static List<String> create(TableSchema table) {
    TableSchema synced =
        table.project(
            table.columns().stream()
                .filter(column -> table.primaryKey().contains(column.name()) || travels(column))
                .map(Column::name)
                .toList());
    SetStatements statements = new SetStatements(synced);
    List<SetStatement> all = new ArrayList<>();
    all.add(statements.select(table.primaryKey(), false));
    all.add(statements.select(table.primaryKey(), true));
    all.add(statements.insert());
    List<Column> updatable =
        synced.columns().stream()
            .filter(column -> column.updatable() && !table.primaryKey().contains(column.name()))
            .toList();
    if (!updatable.isEmpty()) {
      all.add(statements.update(updatable));
    }
    all.add(statements.delete());
    return all.stream().map(SetStatement::createProcedure).toList();
  }

  private static boolean travels(Column column) {
    return column.insertable() && column.kind() != ValueKind.UNSUPPORTED;
  }

  /** Returns what drops a table's procedures, whatever columns they were made for. */
  static String drop(TableName table) {
    return TSQL.render(
        """
        declare @drop nvarchar(max) = N'';
        while @drop is not null begin
          set @drop = (
            select top (1) N'drop procedure ' + quotename({0}) + N'.' + quotename(name)
            from sys.procedures where schema_id = schema_id({0}) and left(name, {1}) = {2});
          if @drop is not null exec (@drop);
        end\
        """,
        SqlServerSyntax.literal(SqlServerSyntax.TRACKING_SCHEMA),
        DSL.inline(prefix(table).length()),
        SqlServerSyntax.literal(prefix(table)));
  }

  static TableName name(TableName table, String verb, String body) {
    return new TableName(SqlServerSyntax.TRACKING_SCHEMA, prefix(table) + verb + "_" + hash(body));
  }

  /** Returns how the names of a table's procedures start, and those of no other table. */
  static String prefix(TableName table) {
    String label = table.name().replaceAll("[^A-Za-z0-9_]", "").toLowerCase(Locale.ROOT);
    return label.substring(0, Math.min(label.length(), LABEL_LENGTH))
        + "_"
        + hash(TSQL.render(TSQL.name(table)))
        + "_";
  }

  private static String hash(String text) {
    long bits = UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).getMostSignificantBits();
    return HexFormat.of().toHexDigits(bits).substring(0, 2 * HASH_BYTES);
  }
}
