package dev.tidemark.engine.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.protocol.Additions;
import dev.tidemark.api.protocol.ScopeSchema;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.Expression;
import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.api.schema.Generation;
import dev.tidemark.api.schema.Index;
import dev.tidemark.api.schema.NameCase;
import dev.tidemark.api.schema.Names;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Describes one side's tables as the other side should create them. */
final class TableTranslator {
  private static final Pattern UNQUOTED = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");

  private final Map<TableName, Share> shares;
  private final NameCase nameCase;
  private final boolean sameCase;
  private final boolean sameProduct;
  private final Map<TableName, Renaming> renamings = new HashMap<>();
  private final Map<TableName, List<Column>> toAdd = new LinkedHashMap<>();
  private final List<TableSchema> toCreate = new ArrayList<>();
  private final Map<TableName, TableSchema> counterparts = new HashMap<>();

  TableTranslator(ScopeSchema from, ScopeSchema to) {
    this.shares = from.shares();
    this.nameCase = to.nameCase();
    this.sameCase = from.nameCase() == to.nameCase();
    this.sameProduct = sameCase && from.product().equals(to.product());
  }

  void exists(TableSchema table, TableSchema counterpart, Renaming renaming) {
    renamings.put(table.name(), renaming);
    counterparts.put(table.name(), counterpart);
  }

  void create(TableSchema table, Renaming renaming) {
    renamings.put(table.name(), renaming);
    // Its own side reports a table without a key.
    if (!table.primaryKey().isEmpty()) {
      toCreate.add(table);
    }
  }

  /** Adds a column to the counterpart of a table. */
  void add(TableSchema table, Column column) {
    Column added = column(table, column);
    Expression fallback = added.expression();
    // The rows that are there have no value until it is fetched.
    boolean nullable =
        added.nullable() || fallback == null || fallback.meaning() != Expression.Meaning.CONSTANT;
    toAdd
        .computeIfAbsent(
            requireNonNull(counterparts.get(table.name())).name(), name -> new ArrayList<>())
        .add(new Column(added.name(), added.type(), nullable, added.generation(), fallback));
  }

  Additions missing() {
    toCreate.forEach(table -> counterparts.put(table.name(), withoutForeignKeys(table)));
    return new Additions(toCreate.stream().map(this::withForeignKeys).toList(), toAdd);
  }

  TableSchema withoutForeignKeys(TableSchema table) {
    List<Column> columns =
        table.columns().stream()
            .filter(column -> sameProduct || column.kind() != ValueKind.ROW_VERSION)
            .map(column -> column(table, column))
            .toList();
    // Another product cannot read a partial index's condition, and without it the index would
    // refuse rows that are valid.
    List<Index> indexes =
        table.indexes().stream()
            .filter(index ->
                index.filter().isEmpty() || (sameProduct && renaming(table.name()).keepsColumns()))
            .filter(index -> sameProduct || !coversRowVersion(table, index))
            .map(index -> index(table, index))
            .toList();
    TableName name =
        renaming(table.name())
            .table()
            .map(given -> new TableName(foldGiven(given.schema()), foldGiven(given.name())))
            .orElse(new TableName(fold(table.name().schema()), fold(table.name().name())));
    return new TableSchema(name, columns, fold(table, table.primaryKey()), indexes, List.of());
  }

  private static boolean coversRowVersion(TableSchema table, Index index) {
    return table.columns(index.columns()).stream()
        .anyMatch(column -> column.kind() == ValueKind.ROW_VERSION);
  }

  private Column column(TableSchema table, Column column) {
    String name = fold(table, List.of(column.name())).getFirst();
    // A formula names columns, which may be left out or renamed here.
    if (sameProduct
        && (column.insertable()
            || column.kind() == ValueKind.ROW_VERSION
            || renaming(table.name()).keepsColumns())) {
      return new Column(
          name, column.type(), column.nullable(), column.generation(), column.expression());
    }
    ColumnType type =
        ColumnType.of(
            column.kind(),
            column.kind().hasFraction() ? 0 : column.type().size(),
            column.type().scale());
    if (column.generation() == Generation.COMPUTED) {
      // The formula cannot come along, so the column receives the computed values instead.
      return Column.of(name, type, true);
    }
    Expression given = column.expression();
    Expression portable =
        given == null || given.meaning() == Expression.Meaning.NATIVE
            ? null
            : new Expression("", given.meaning(), given.constant());
    return new Column(name, type, column.nullable(), column.generation(), portable);
  }

  private Index index(TableSchema table, Index index) {
    return new Index(
        fold(index.name()),
        fold(table, index.columns()),
        index.kind(),
        Set.copyOf(fold(table, List.copyOf(index.descending()))),
        index.filter());
  }

  private TableSchema withForeignKeys(TableSchema table) {
    TableSchema created = requireNonNull(counterparts.get(table.name()));
    List<ForeignKey> keys = new ArrayList<>();
    for (ForeignKey key : table.foreignKeys()) {
      TableSchema parent = counterparts.get(key.parent());
      // A row that does not follow its filtered parent would otherwise be refused for lacking it.
      if (parent != null && (!isSliced(key.parent()) || isSliced(table.name()))) {
        List<String> parentColumns =
            key.parentColumns().stream()
                .map(name -> renaming(key.parent()).column(name).orElse(name))
                .flatMap(name -> Names.matching(name, parent.columnNames(), each -> each).stream())
                .toList();
        if (parentColumns.size() < key.columns().size()) {
          continue;
        } // The scope leaves out what it refers to.
        keys.add(
            new ForeignKey(
                fold(key.name()),
                fold(table, key.columns()),
                parent.name(),
                parentColumns,
                key.onDelete(),
                key.onUpdate()));
      }
    }
    return new TableSchema(
        created.name(), created.columns(), created.primaryKey(), created.indexes(), keys);
  }

  /** Columns that differ only in letter case keep their spelling, or they would become one. */
  private List<String> fold(TableSchema table, List<String> columns) {
    List<String> all = table.columnNames();
    return columns.stream()
        .map(name ->
            renaming(table.name())
                .column(name)
                .map(this::foldGiven)
                .orElseGet(() ->
                    all.stream().filter(name::equalsIgnoreCase).count() > 1 ? name : fold(name)))
        .toList();
  }

  private String fold(String name) {
    return sameCase ? name : foldGiven(name);
  }

  private String foldGiven(String name) {
    return UNQUOTED.matcher(name).matches() ? nameCase.fold(name) : name;
  }

  private boolean isSliced(TableName table) {
    return shares.get(table) == Share.FEWER_ROWS;
  }

  private Renaming renaming(TableName table) {
    return requireNonNull(renamings.get(table));
  }
}
