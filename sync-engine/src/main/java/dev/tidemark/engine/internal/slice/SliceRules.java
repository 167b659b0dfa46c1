package dev.tidemark.engine.internal.slice;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Filter;
import dev.tidemark.api.RowRules;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.internal.plan.TableNames;
import dev.tidemark.engine.internal.store.KnownSchema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Resolves the row rules of a scope against a catalog, and says what is wrong with them. */
public final class SliceRules {
  private final KnownSchema known;
  private final Map<TableName, TableSchema> tables = new LinkedHashMap<>();
  private final Map<TableName, RowRules> rules;
  private final List<String> problems;
  private final Map<TableName, TableSlice> slices = new LinkedHashMap<>();
  private final Map<TableName, Set<String>> read = new HashMap<>();
  private final Set<TableName> open = new LinkedHashSet<>();

  public SliceRules(
      KnownSchema known,
      Collection<TableSchema> inScope,
      Map<TableName, RowRules> rules,
      List<String> problems) {
    this.known = known;
    this.rules = rules;
    this.problems = problems;
    inScope.stream()
        .filter(table -> !table.primaryKey().isEmpty())
        .forEach(table -> tables.put(table.name(), table));
    rules.keySet().stream().filter(tables::containsKey).forEach(this::resolve);
    // A table that selects all matters only as an access table.
    slices.values().removeIf(slice -> slice.selectsAll() && !read.containsKey(slice.table()));
  }

  public Map<TableName, TableSlice> slices() {
    return slices;
  }

  /** Returns the columns of a table whose earlier values must be kept. */
  public Set<String> columnsRead(TableName table) {
    Set<String> columns = read.getOrDefault(table, Set.of());
    // A table that is only granted reads no column, but when its rows came and went still counts.
    return columns.isEmpty() && slices.containsKey(table)
        ? Set.of(requireNonNull(tables.get(table)).primaryKey().getFirst())
        : columns;
  }

  private TableSlice resolve(TableName name) {
    TableSlice done = slices.get(name);
    if (done != null) {
      return done;
    }
    if (!open.add(name)) {
      problems.add(
          "Tables "
              + open
              + " follow each other in a circle. Give one of them a filter of its own instead.");
      return new TableSlice(name, null, List.of(), List.of());
    }
    TableSchema table = requireNonNull(tables.get(name));
    RowRules given = rules.getOrDefault(name, RowRules.ALL);
    List<KnownSchema.Reference> parents = new ArrayList<>();
    for (String parent : given.parents()) {
      other(table, parent)
          .flatMap(found -> reference(table, found))
          .filter(key -> !resolve(key.key().parent()).selectsAll())
          .ifPresent(parents::add);
    }
    List<KnownSchema.Reference> grants = new ArrayList<>();
    for (String access : given.accessTables()) {
      other(table, access).flatMap(found -> reference(found, table)).ifPresent(grants::add);
    }
    grants.forEach(grant -> resolve(grant.child()));
    Stream.concat(parents.stream(), grants.stream())
        .forEach(key -> reads(key.child()).addAll(key.key().columns()));
    TableSlice slice =
        new TableSlice(
            name, given.filter() == null ? null : exact(table, given.filter()), parents, grants);
    open.remove(name);
    slices.put(name, slice);
    return slice;
  }

  private Set<String> reads(TableName table) {
    return read.computeIfAbsent(table, _ -> new HashSet<>());
  }

  private Optional<TableSchema> other(TableSchema table, String name) {
    List<TableSchema> found =
        TableNames.find(name, tables.values(), TableSchema::name, known.catalog().defaultSchema());
    if (found.size() != 1) {
      problems.add(
          "Table %s depends on %s, which does not name exactly one table of the scope. Add it, or mend the name."
              .formatted(table.name(), name));
    }
    return found.size() == 1 ? Optional.of(found.getFirst()) : Optional.empty();
  }

  /** Returns the one foreign key, with its columns in the order of the parent's primary key. */
  private Optional<KnownSchema.Reference> reference(TableSchema child, TableSchema parent) {
    List<ForeignKey> keys =
        child.foreignKeys().stream()
            .filter(key ->
                key.parent().equals(parent.name())
                    && Set.copyOf(key.parentColumns()).equals(Set.copyOf(parent.primaryKey())))
            .toList();
    if (keys.stream().map(ForeignKey::columns).distinct().count() != 1) {
      problems.add(
          "Table %s needs exactly one foreign key to the primary key of %s for a filter to follow, and has %s. Filter by a column instead."
              .formatted(
                  child.name(),
                  parent.name(),
                  keys.isEmpty() ? "none" : keys.stream().map(ForeignKey::columns).toList()));
      return Optional.empty();
    }
    ForeignKey key = keys.getFirst();
    List<String> columns =
        parent.primaryKey().stream()
            .map(column -> key.columns().get(key.parentColumns().indexOf(column)))
            .toList();
    return Optional.of(
        new KnownSchema.Reference(
            child.name(),
            new ForeignKey(
                key.name(),
                columns,
                parent.name(),
                parent.primaryKey(),
                key.onDelete(),
                key.onUpdate())));
  }

  private Filter exact(TableSchema table, Filter filter) {
    return switch (filter) {
      case Filter.And(Filter left, Filter right) -> exact(table, left).and(exact(table, right));
      case Filter.Or(Filter left, Filter right) -> exact(table, left).or(exact(table, right));
      case Filter.NullTest test -> new Filter.NullTest(column(table, test.column()), test.isNull());
      case Filter.Comparison test ->
          new Filter.Comparison(column(table, test.column()), test.operator(), test.operand());
    };
  }

  private String column(TableSchema table, String name) {
    Optional<Column> found = ColumnChoice.find(table, name, problems);
    if (found.isPresent() && !found.get().insertable()) {
      problems.add(
          "Column %s of table %s is computed, so a filter cannot follow it. Filter by the columns that it is made of."
              .formatted(name, table.name()));
    }
    found.ifPresent(column -> reads(table.name()).add(column.name()));
    return found.map(Column::name).orElse(name);
  }
}
