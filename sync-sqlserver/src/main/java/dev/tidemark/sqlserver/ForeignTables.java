package dev.tidemark.sqlserver;

import static dev.tidemark.sqlserver.SqlServerSyntax.TSQL;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.Index;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.Syntax;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.impl.DSL;

/** Adapts a table that comes from another product to what SQL Server allows. */
final class ForeignTables {
  private ForeignTables() {}

  /** Adapts one of the tables that are created together. */
  static TableSchema adapt(TableSchema table, List<TableSchema> all) {
    if (table.columns().stream().anyMatch(column -> !column.type().declaration().isEmpty())) {
      return table;
    }
    List<Index> indexes =
        table.indexes().stream()
            .filter(index -> index.kind() != Index.Kind.PLAIN || costsNoLength(table, index))
            .map(index -> isReferredTo(table, index, all) ? index : admittingNulls(table, index))
            .toList();
    return new TableSchema(
        table.name(), withOneIdentity(table), table.primaryKey(), indexes, table.foreignKeys());
  }

  // An indexed column must be short, and an index that enforces nothing is not worth a limit.
  private static boolean costsNoLength(TableSchema table, Index index) {
    return table.columns(index.columns()).stream()
        .allMatch(c ->
            NativeType.closestTo(c.type(), true).equals(NativeType.closestTo(c.type(), false)));
  }

  // A foreign key cannot rest on a filtered index.
  private static boolean isReferredTo(TableSchema table, Index index, List<TableSchema> all) {
    return all.stream()
        .flatMap(child -> child.foreignKeys().stream())
        .anyMatch(key ->
            key.parent().equals(table.name())
                && Set.copyOf(key.parentColumns()).equals(Set.copyOf(index.columns())));
  }

  // Elsewhere a unique column may be NULL in many rows, and here in only one.
  private static Index admittingNulls(TableSchema table, Index index) {
    List<Condition> present =
        table.columns(index.columns()).stream()
            .filter(Column::nullable)
            .map(column -> Syntax.field(column.name()).isNotNull())
            .toList();
    if (!index.uniqueOverAllRows() || present.isEmpty()) {
      return index;
    }
    String name =
        index.name().isEmpty() ? "unique_" + table.indexes().indexOf(index) : index.name();
    return new Index(
        name,
        index.columns(),
        Index.Kind.UNIQUE_INDEX,
        index.descending(),
        TSQL.render(DSL.and(present)));
  }

  // A table has one identity at most. The key's is the one to keep.
  private static List<Column> withOneIdentity(TableSchema table) {
    Optional<Column> kept =
        Stream.concat(table.keyColumns().stream(), table.columns().stream())
            .filter(column -> column.generation().isIdentity())
            .findFirst();
    return table.columns().stream()
        .map(c ->
            !c.generation().isIdentity() || kept.equals(Optional.of(c))
                ? c
                : Column.of(c.name(), c.type(), c.nullable()))
        .toList();
  }
}
