package dev.tidemark.sqlserver;

import static dev.tidemark.sqlserver.SqlServerSyntax.TSQL;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.Index;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import java.util.Comparator;
import java.util.Optional;
import org.jooq.QueryPart;
import org.jooq.impl.DSL;

/**
 * Locks rows by an update that changes nothing, ahead of the read with UPDLOCK. A write locks on
 * every server that speaks T-SQL, while a hint may be ignored, and the price would be a lost write.
 * Where the update could be noticed, the hint is left to do it alone.
 */
final class RowLocks {
  private RowLocks() {}

  /** Returns a column that no key can refer to, and a short one if there is any. */
  static Optional<Column> columnToTouch(TableSchema table) {
    return table.columns().stream()
        .filter(column -> column.updatable() && !table.primaryKey().contains(column.name()))
        .filter(column ->
            table.indexes().stream()
                .noneMatch(index ->
                    index.kind() != Index.Kind.PLAIN && index.columns().contains(column.name())))
        .min(Comparator.comparing(RowLocks::isLong).thenComparing(Column::name));
  }

  private static boolean isLong(Column column) {
    return (column.kind().isText() || column.kind() == ValueKind.BINARY)
        && column.type().size() == 0;
  }

  /** Returns the update, muted, on the condition that nothing else watches the table. */
  static QueryPart ifUnnoticed(TableName table, QueryPart update) {
    return DSL.sql(
        """
        declare @table int = object_id({0}), @muted int = {1};
        if not exists (select 1 from sys.triggers where parent_id = @table and left(name, {2}) <> {3})
          and not exists (select 1 from sys.columns where object_id = @table
            and (generated_always_type <> 0 or type_name(system_type_id) = 'timestamp'))
          and not exists (select 1 from sys.change_tracking_tables where object_id = @table)
        begin
        {4}
        {5}
        {6}
        end;\
        """,
        TSQL.nameAsText(table),
        DSL.sql(Muting.CURRENT),
        DSL.inline(Triggers.PREFIX.length()),
        SqlServerSyntax.literal(Triggers.PREFIX),
        DSL.sql(Muting.set(Muting.ALL)),
        update,
        DSL.sql(Muting.set("@muted")));
  }
}
