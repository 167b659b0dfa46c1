package dev.tidemark.engine.dialect;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.value.Values;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Select;
import org.jooq.SelectConditionStep;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes many rows of one table at a time. Thread-safe.
 *
 * <p>A row is an array in the order of the schema's columns, and a key is one in the order of its
 * primary key. No list passed in is empty. This class sends a statement for each row, which suits
 * an embedded database; one across a network overrides that with set-based statements.
 */
public class SqlTable {
  /** The alias of the table in queries. */
  protected static final String ALIAS = "t";

  private static final int RANGES_AT_ONCE = 32;

  private final Dialect dialect;
  private final TableSchema schema;
  private final Cache<List<Object>, String> statements =
      Caffeine.newBuilder().maximumSize(256).executor(Runnable::run).build();
  private final Map<List<String>, Layout> layouts = new ConcurrentHashMap<>();
  private final Layout all;
  private final Layout key;

  /** Creates the statements of a table. */
  public SqlTable(Dialect dialect, TableSchema schema) {
    this.dialect = dialect;
    this.schema = schema;
    this.all = new Layout(dialect, schema, schema.columnNames());
    this.key = new Layout(dialect, schema, schema.primaryKey());
  }

  /** Returns the table, with the columns that these statements read and write. */
  public final TableSchema schema() {
    return schema;
  }

  /** Returns the layout of a row. */
  public final Layout all() {
    return all;
  }

  /** Returns the layout of a key. */
  public final Layout key() {
    return key;
  }

  /** Returns the layout of some columns. */
  public final Layout layout(List<String> columns) {
    return layouts.computeIfAbsent(columns, names -> new Layout(dialect, schema, names));
  }

  /**
   * Visits each row whose columns equal a probe, by the database's own comparison. Probes hold no
   * NULL. With {@code lock}, no other transaction can change those rows until this one ends.
   */
  public void match(
      Connection connection,
      List<String> columns,
      List<@Nullable Object[]> probes,
      boolean lock,
      Matches matches)
      throws SQLException {
    Layout by = layout(columns);
    String sql =
        sql(
            List.of("match", columns, lock),
            () ->
                syntax().render(selectAll().and(by.equalToBound(by.size())))
                    + (lock ? lockClause() : ""));
    probe(connection, sql, by, probes, (probe, rows) -> matches.found(probe, all.read(rows, 1)));
  }

  /** Returns the positions of the probes that some row's columns equal. */
  public BitSet contains(
      Connection connection, List<String> columns, List<@Nullable Object[]> probes)
      throws SQLException {
    Layout by = layout(columns);
    String sql =
        sql(
            List.of("contains", columns),
            () ->
                syntax().limit(DSL.selectOne().from(table()).where(by.equalToBound(by.size())), 1));
    BitSet found = new BitSet();
    probe(connection, sql, by, probes, (probe, rows) -> found.set(probe));
    return found;
  }

  private void probe(
      Connection connection, String sql, Layout by, List<@Nullable Object[]> probes, Hit hit)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < probes.size(); i++) {
        by.bind(statement, 1, probes.get(i));
        try (ResultSet rows = executeProbe(statement)) {
          while (rows.next()) {
            hit.accept(i, rows);
          }
        }
      }
    }
  }

  /**
   * Returns the first rows of a range of an index, in its order. It may stop early, after one row
   * at least, once the rows take {@code maxBytes}.
   */
  public List<@Nullable Object[]> range(
      Connection connection, IndexRange range, int maxRows, long maxBytes) throws SQLException {
    String sql =
        sql(
            List.of("range", range.shape(), maxRows),
            () -> syntax().limit(selectRange(range), maxRows));
    List<@Nullable Object[]> page = new ArrayList<>();
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      Layout order = layout(range.columns());
      int next = order.bind(statement, 1, range.start().toArray());
      if (range.end() != null) {
        order.bind(statement, next, new Object[] {range.end()});
      }
      try (ResultSet rows = statement.executeQuery()) {
        for (long bytes = 0; bytes < maxBytes && rows.next(); ) {
          @Nullable Object[] row = all.read(rows, 1);
          page.add(row);
          bytes += Values.sizeOf(row);
        }
      }
    }
    return page;
  }

  /**
   * Visits the rows that have any of some values in an index's first column, and more than a bound
   * in its second.
   */
  public final void matchAbove(
      Connection connection,
      List<String> index,
      List<?> firsts,
      Object bound,
      Consumer<@Nullable Object[]> visitor)
      throws SQLException {
    IndexRange range = new IndexRange(index, List.of(firsts.getFirst(), bound), null);
    for (int from = 0; from < firsts.size(); ) {
      // A union, since not every planner seeks by both columns for a list of values.
      int size = Math.min(RANGES_AT_ONCE, Integer.highestOneBit(firsts.size() - from));
      String sql =
          sql(
              List.of("above", index, size),
              () ->
                  String.join(
                      " union all ",
                      Collections.nCopies(size, syntax().render(selectUnordered(range)))));
      try (PreparedStatement statement = connection.prepareStatement(sql)) {
        for (int next = 1, end = from + size; from < end; from++) {
          next = layout(index).bind(statement, next, new Object[] {firsts.get(from), bound});
        }
        try (ResultSet rows = statement.executeQuery()) {
          while (rows.next()) {
            visitor.accept(all.read(rows, 1));
          }
        }
      }
    }
  }

  /** Returns the query of a range, which binds its start and then its end. */
  protected final Select<?> selectRange(IndexRange range) {
    return selectUnordered(range)
        .orderBy(range.columns().stream().map(column -> Syntax.field(ALIAS, column)).toList());
  }

  private SelectConditionStep<?> selectUnordered(IndexRange range) {
    Layout order = layout(range.columns());
    int last = range.start().size() - 1;
    List<Condition> bounds = new ArrayList<>();
    if (last >= 0) {
      bounds.add(order.equalToBound(last));
      bounds.add(order.fields().get(last).gt(order.placeholders().get(last)));
    }
    if (range.end() != null) {
      bounds.add(order.fields().getFirst().le(order.placeholders().getFirst()));
    }
    return selectAll().and(DSL.and(bounds));
  }

  /** Inserts rows, in their order, with the values given for identity columns. */
  public void insert(Connection connection, List<@Nullable Object[]> rows) throws SQLException {
    Layout written = insertable();
    String sql = sql(List.of("insert"), () -> insertStatement(written));
    Jdbc.batch(connection, sql, rows, (statement, row) -> written.bindFromRow(statement, 1, row));
  }

  /** Returns the statement that inserts one row. */
  protected String insertStatement(Layout written) {
    return syntax()
        .render(DSL.insertInto(table()).columns(written.fields()).values(written.placeholders()));
  }

  /** Updates rows. Columns that none of them changes need not be written. */
  public void update(Connection connection, List<RowUpdate> updates) throws SQLException {
    Layout written = changedBy(updates);
    if (written.size() == 0) {
      return;
    }
    String sql = sql(List.of("update", written.names()), () -> updateStatement(written));
    Jdbc.batch(
        connection,
        sql,
        updates,
        (statement, update) ->
            key.bindFromRow(
                statement, written.bindFromRow(statement, 1, update.after()), update.before()));
  }

  /** Updates a few rows in one statement, if the database then lets them swap unique values. */
  public void updateAtOnce(Connection connection, List<RowUpdate> updates) throws SQLException {
    update(connection, updates);
  }

  /** Gives one row another key. */
  public void changeKey(Connection connection, @Nullable Object[] from, @Nullable Object[] to)
      throws SQLException {
    try (PreparedStatement statement =
        connection.prepareStatement(sql(List.of("rekey"), () -> updateStatement(key)))) {
      key.bind(statement, key.bind(statement, 1, to), from);
      if (schema.keyColumns().stream().anyMatch(column -> !column.updatable())
          || statement.executeUpdate() == 0) {
        throw new SQLException("The key cannot be changed.", "23000");
      }
    }
  }

  private String updateStatement(Layout written) {
    Map<Field<?>, Field<?>> values = new LinkedHashMap<>();
    written
        .mappings()
        .forEach(each -> values.put(Syntax.field(each.column().name()), each.placeholder()));
    return syntax().render(DSL.update(table()).set(values).where(key.equalToBound(key.size())));
  }

  /** Deletes rows, in their order. */
  public void delete(Connection connection, List<@Nullable Object[]> keys) throws SQLException {
    String sql =
        sql(
            List.of("delete"),
            () -> syntax().render(DSL.deleteFrom(table()).where(key.equalToBound(key.size()))));
    Jdbc.batch(connection, sql, keys, (statement, values) -> key.bind(statement, 1, values));
  }

  /**
   * Moves the counters of identity columns past the values in the table, never backwards. It runs
   * after inserts, before they commit, and must neither commit nor lock the table.
   */
  public void reseed(Connection connection, List<Column> identities) throws SQLException {}

  /** Returns what tries rows against the table's check constraints, where that is safe. */
  public Optional<CheckConstraints> checks() {
    return Optional.empty();
  }

  /** Returns the counter of a key that is one identity column, if it can be moved. */
  public Optional<KeyCounter> keyCounter() {
    return Optional.empty();
  }

  /** Returns about how many rows there are, without reading them. 0 if that cannot be told. */
  public long estimateRows(Connection connection) throws SQLException {
    return 0;
  }

  /** Returns the space that the table and its indexes take. 0 if that cannot be told. */
  public long storedBytes(Connection connection) throws SQLException {
    return 0;
  }

  /** Returns whether the table has no rows. */
  public boolean isEmpty(Connection connection) throws SQLException {
    String sql = sql(List.of("empty"), () -> syntax().limit(DSL.selectOne().from(table()), 1));
    return Jdbc.queryLong(connection, sql) == 0;
  }

  /** Counts the rows in which an integer column is above one bound and at most another. */
  public long count(Connection connection, String column, long above, long upTo)
      throws SQLException {
    String sql =
        sql(
            List.of("count", column),
            () ->
                syntax()
                    .render(
                        "select count(*) from {0} where {1} > ? and {1} <= ?",
                        table(), DSL.name(column)));
    return Jdbc.queryLong(connection, sql, above, upTo);
  }

  /** Runs the query of one probe. */
  protected ResultSet executeProbe(PreparedStatement statement) throws SQLException {
    return statement.executeQuery();
  }

  /** Returns what makes a query lock its rows. */
  protected String lockClause() {
    return " for update";
  }

  /** Returns the columns that an insert gives values. */
  protected final Layout insertable() {
    return layout(schema.columns().stream().filter(Column::insertable).map(Column::name).toList());
  }

  /** Returns the columns, other than the key, that the updates must write. */
  protected final Layout changedBy(List<RowUpdate> updates) {
    List<String> changed = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      int position = i;
      Column column = schema.columns().get(i);
      if (column.updatable()
          && !schema.primaryKey().contains(column.name())
          && (changesUnlessWritten(column)
              || updates.stream().anyMatch(update -> update.changes(position)))) {
        changed.add(column.name());
      }
    }
    return layout(changed);
  }

  /** Returns whether an update that leaves a column out may change it, as ON UPDATE does. */
  protected boolean changesUnlessWritten(Column column) {
    return false;
  }

  /** Returns a statement, which is rendered the first time that its name is asked for. */
  protected final String sql(List<Object> name, Supplier<String> render) {
    return statements.get(name, _ -> render.get());
  }

  /** Returns the dialect's syntax. */
  protected final Syntax syntax() {
    return dialect.syntax();
  }

  /** Returns the table, for jOOQ. */
  protected final org.jooq.Table<?> table() {
    return syntax().table(schema.name());
  }

  /** Returns a condition that every query of rows gets. It must hold for all of them. */
  protected Condition everyRow() {
    return DSL.noCondition();
  }

  /** Returns the query of all rows, to which conditions may be added. */
  protected final org.jooq.SelectConditionStep<?> selectAll() {
    return DSL.select(all.selected(ALIAS)).from(table().as(ALIAS)).where(everyRow());
  }

  /** Receives the rows that probes find. */
  @FunctionalInterface
  public interface Matches {
    /** Takes a row, with the position of the probe that found it. */
    void found(int probe, @Nullable Object[] row);
  }

  private interface Hit {
    void accept(int probe, ResultSet rows) throws SQLException;
  }
}
