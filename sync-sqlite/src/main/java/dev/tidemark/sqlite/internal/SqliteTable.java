package dev.tidemark.sqlite.internal;

import static dev.tidemark.sqlite.internal.SqliteSyntax.columns;
import static dev.tidemark.sqlite.internal.SqliteSyntax.quoted;
import static dev.tidemark.sqlite.internal.SqliteTransactions.mayEnd;
import static java.util.stream.Collectors.joining;

import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.CheckConstraints;
import dev.tidemark.engine.dialect.Dialect;
import dev.tidemark.engine.dialect.FatalWrites;
import dev.tidemark.engine.dialect.IndexRange;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.KeyCounter;
import dev.tidemark.engine.dialect.Layout;
import dev.tidemark.engine.dialect.RowUpdate;
import dev.tidemark.engine.dialect.SqlTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Statements that find a key in any of its stored forms, and write only what has changed. */
final class SqliteTable extends SqlTable {
  private static final int LEAST_ROW_BYTES = 8;

  private final Definitions definitions;
  private final String name;
  private final String from;
  private final Pages pages;
  private final FatalWrites inserts;
  private final FatalWrites updates;
  private final FatalWrites deletes;

  SqliteTable(Dialect dialect, Definitions definitions, TableSchema schema) {
    super(dialect, schema);
    this.definitions = definitions;
    this.name = quoted(schema.name());
    this.from = " from " + name + " as t where ";
    this.pages = new Pages(this);
    this.inserts = new FatalWrites(dialect.transactions());
    this.updates = new FatalWrites(dialect.transactions());
    this.deletes = new FatalWrites(dialect.transactions());
  }

  static List<SqliteMapping> mappings(Layout layout) {
    return layout.mappings().stream().map(SqliteMapping.class::cast).toList();
  }

  Lookup lookup(Connection connection, Layout by, List<@Nullable Object[]> probes)
      throws SQLException {
    return new Lookup(connection, schema().name(), mappings(by), probes);
  }

  /** Returns the start of a query of some columns, for a {@link Lookup} to finish. */
  String select(List<String> names) {
    return sql(List.of("select", names), () -> "select " + columns("t.", names) + from);
  }

  /** Locks nothing: a transaction that writes holds the whole database. */
  @Override
  public void match(
      Connection connection,
      List<String> columns,
      List<@Nullable Object[]> probes,
      boolean lock,
      Matches matches)
      throws SQLException {
    String selected = sql(List.of("all"), () -> columns("t.", all().names()));
    boolean byKey = columns.equals(schema().primaryKey());
    BitSet found = new BitSet();
    try (Lookup lookup = lookup(connection, layout(columns), probes)) {
      lookup.forEach(
          selected,
          probes,
          (probe, rows) -> {
            if (byKey && found.get(probe)) {
              throw storedTwice(probes.get(probe));
            }
            found.set(probe);
            matches.found(probe, all().read(rows, 2));
          });
    }
  }

  private SQLException storedTwice(@Nullable Object[] key) {
    return new SQLException(
        "Table %s holds the key %s = %s twice, in different forms. Delete one of the rows."
            .formatted(schema().name(), schema().primaryKey(), Arrays.deepToString(key)));
  }

  @Override
  public BitSet contains(
      Connection connection, List<String> columns, List<@Nullable Object[]> probes)
      throws SQLException {
    String head = "select 1" + from;
    BitSet found = new BitSet();
    try (Lookup lookup = lookup(connection, layout(columns), probes)) {
      for (int i = 0; i < probes.size(); i++) {
        found.set(i, lookup.first(head, probes.get(i)) != null);
      }
    }
    return found;
  }

  @Override
  public List<@Nullable Object[]> range(
      Connection connection, IndexRange range, int maxRows, long maxBytes) throws SQLException {
    return pages.areNeededFor(range)
        ? pages.read(connection, range, maxRows, maxBytes)
        : super.range(connection, range, maxRows, maxBytes);
  }

  @Override
  public void insert(Connection connection, List<@Nullable Object[]> rows) throws SQLException {
    ReferenceCheck check = new ReferenceCheck(connection, definitions, false);
    insert(connection, rows, check);
    check.verify();
  }

  void insert(Connection connection, List<@Nullable Object[]> rows, ReferenceCheck check)
      throws SQLException {
    inserts.write(
        connection,
        rows,
        row -> row,
        mayEnd(connection, some -> sendInserts(connection, some, check)));
  }

  private void sendInserts(
      Connection connection, List<@Nullable Object[]> rows, ReferenceCheck check)
      throws SQLException {
    Layout written = insertable();
    String verb = verb("insert");
    String sql = sql(List.of(verb), () -> insertStatement(written).replaceFirst("insert", verb));
    Jdbc.batch(
        connection,
        sql,
        ParentForms.stored(connection, this, definitions, rows),
        (statement, row) -> {
          for (int i = 0; i < written.size(); i++) {
            statement.setObject(i + 1, row[written.position(i)]);
          }
        });
    Definition definition = definitions.of(schema());
    if (check.defers(definition)) {
      for (ReferenceCheck.Rows row : locate(connection, keysOf(rows))) {
        definition.schema().foreignKeys().forEach(key -> check.refers(row, key));
      }
    }
  }

  @Override
  public void update(Connection connection, List<RowUpdate> rows) throws SQLException {
    updates.write(
        connection,
        rows,
        RowUpdate::after,
        mayEnd(connection, some -> sendUpdates(connection, some)));
  }

  private void sendUpdates(Connection connection, List<RowUpdate> updates) throws SQLException {
    Layout changed = changedBy(updates);
    List<@Nullable Object[]> keys = keysOf(updates.stream().map(RowUpdate::before).toList());
    ReferenceCheck check = checkOfUpdate(connection, keys, changed.names());
    List<@Nullable Object[]> stored =
        ParentForms.stored(
            connection, this, definitions, updates.stream().map(RowUpdate::after).toList());
    String verb = verb("update");
    try (Lookup lookup = lookup(connection, key(), keys)) {
      for (int row = 0; row < keys.size(); row++) {
        List<String> names = new ArrayList<>();
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 0; i < changed.size(); i++) {
          if (updates.get(row).changes(changed.position(i))) {
            names.add(changed.mappings().get(i).column().name());
            values.add(stored.get(row)[changed.position(i)]);
          }
        }
        if (!names.isEmpty()) {
          lookup.write(updateOf(verb, names), keys.get(row), values);
        }
      }
      lookup.flush();
    }
    check.verify();
  }

  private String updateOf(String verb, List<String> names) {
    return sql(
        List.of(verb, names),
        () ->
            "%s %s as t set %s where "
                .formatted(
                    verb,
                    name,
                    names.stream().map(n -> quoted(n) + " = ?").collect(joining(", "))));
  }

  private ReferenceCheck checkOfUpdate(
      Connection connection, List<@Nullable Object[]> keys, List<String> changed)
      throws SQLException {
    ReferenceCheck check = new ReferenceCheck(connection, definitions, false);
    Definition definition = definitions.of(schema());
    List<ForeignKey> written =
        definition.schema().foreignKeys().stream()
            .filter(
                key -> check.defers(definition) && !Collections.disjoint(key.columns(), changed))
            .toList();
    boolean referredTo =
        definitions.referringTo(schema().name()).stream()
            .filter(referrer -> check.defers(referrer.child()))
            .anyMatch(referrer -> !Collections.disjoint(referrer.key().parentColumns(), changed));
    if (referredTo || !written.isEmpty()) {
      for (ReferenceCheck.Rows row : locate(connection, keys)) {
        written.forEach(key -> check.refers(row, key));
        if (referredTo) {
          check.leaves(row);
        }
      }
    }
    return check;
  }

  @Override
  public void delete(Connection connection, List<@Nullable Object[]> keys) throws SQLException {
    ReferenceCheck check = new ReferenceCheck(connection, definitions, false);
    delete(connection, keys, check);
    check.verify();
  }

  void delete(Connection connection, List<@Nullable Object[]> keys, ReferenceCheck check)
      throws SQLException {
    deletes.write(
        connection,
        keys,
        key -> key,
        mayEnd(connection, some -> sendDeletes(connection, some, check)));
  }

  private void sendDeletes(
      Connection connection, List<@Nullable Object[]> keys, ReferenceCheck check)
      throws SQLException {
    if (check.concerns(schema().name())) {
      for (ReferenceCheck.Rows row : locate(connection, keys)) {
        check.leaves(row);
      }
    }
    String head = "delete" + from;
    try (Lookup lookup = lookup(connection, key(), keys)) {
      for (@Nullable Object[] key : keys) {
        lookup.write(head, key, List.of());
      }
      lookup.flush();
    }
  }

  /** OR ABORT overrides the table's ON CONFLICT, but that of its triggers too: only if needed. */
  private String verb(String verb) {
    return definitions.of(schema()).declares(Definition.Clause.ON_CONFLICT)
        ? verb + " or abort"
        : verb;
  }

  private List<@Nullable Object[]> keysOf(List<@Nullable Object[]> rows) {
    return rows.stream().map(key()::pick).toList();
  }

  private List<ReferenceCheck.Rows> locate(Connection connection, List<@Nullable Object[]> keys)
      throws SQLException {
    List<String> names = schema().primaryKey();
    List<ReferenceCheck.Rows> found = new ArrayList<>();
    try (Lookup lookup = lookup(connection, key(), keys)) {
      for (@Nullable Object[] key : keys) {
        Object[] stored = lookup.first(select(names), key);
        if (stored != null) {
          found.add(new ReferenceCheck.Rows(schema().name(), names, Arrays.asList(stored)));
        }
      }
    }
    return found;
  }

  @Override
  public Optional<CheckConstraints> checks() {
    return Optional.of(new SqliteChecks(this, definitions.of(schema())));
  }

  @Override
  public Optional<KeyCounter> keyCounter() {
    Definition definition = definitions.of(schema());
    return definition.declares(Definition.Clause.AUTOINCREMENT)
        ? Optional.of(new SequenceCounter(schema().name(), definition.rowid()))
        : Optional.empty();
  }

  @Override
  public long storedBytes(Connection connection) throws SQLException {
    return Jdbc.queryLong(
        connection,
        "select sum(pgsize) from sqlite_master m cross join dbstat('main', 1) d on d.name = m.name"
            + " where m.tbl_name = ? and m.rootpage",
        schema().name().toString());
  }

  /** Returns the span of the rowids, unless the file is too small for so many rows. */
  @Override
  public long estimateRows(Connection connection) throws SQLException {
    String rowid = definitions.of(schema()).rowid();
    if (rowid.isEmpty()) {
      return 0;
    }
    return Jdbc.queryLong(
        connection,
        """
        select span from pragma_page_count, pragma_page_size,
          (select (select max(%1$s) from %2$s) - (select min(%1$s) from %2$s) + 1 as span)
        where span <= page_count * page_size / %3$s\
        """
            .formatted(quoted(rowid), name, LEAST_ROW_BYTES));
  }
}
