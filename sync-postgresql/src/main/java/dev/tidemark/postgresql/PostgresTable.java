package dev.tidemark.postgresql;

import static dev.tidemark.postgresql.PostgresSyntax.SQL;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.Index;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.CheckConstraints;
import dev.tidemark.engine.dialect.Dialect;
import dev.tidemark.engine.dialect.IndexRange;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.KeyCounter;
import dev.tidemark.engine.dialect.Layout;
import dev.tidemark.engine.dialect.RowUpdate;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.dialect.Syntax;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jooq.QueryPart;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Reads and writes a batch of rows with one statement, whose plan needs no statistics. */
final class PostgresTable extends SqlTable {
  // Below this, a prepared insert beats COPY, which takes two round trips.
  private static final int COPY_ROWS = 16;
  // From this on, planning anew costs nothing beside the batch.
  private static final int REPLAN_ROWS = 500;
  // Up to this, a scan for each probe is no worse than a join.
  private static final int FEW_PROBES = 2;
  private static final int FETCH_ROWS = 2_500;

  private static final String ESTIMATE =
      """
      select sum(case when reltuples > 0 and relpages > 0 then reltuples / relpages else 50 end
        * pg_relation_size(oid) / current_setting('block_size')::int)::bigint
      from pg_class
      where oid = any(array(select relid::oid from pg_partition_tree(?::text::regclass))
        || ?::text::regclass::oid)
      """;

  private final Relation relation;
  private final Map<String, Sequence> sequences = new ConcurrentHashMap<>();

  PostgresTable(Dialect dialect, TableSchema schema) {
    super(dialect, schema);
    this.relation = new Relation(schema.name());
  }

  @Override
  public void match(
      Connection connection,
      List<String> columns,
      List<@Nullable Object[]> probes,
      boolean lock,
      Matches matches)
      throws SQLException {
    boolean joined = needsJoin(columns, probes);
    // The offset keeps the subquery from being merged into a join.
    String template =
        joined
            ? "select p.n, {3} from {0} join {1} on {2}" + (lock ? " for update of t" : "")
            : "select p.n, t.* from {0}, lateral (select {3} from {1} where {2} offset 0"
                + (lock ? " for update) t" : ") t");
    int found =
        probe(
            connection,
            template,
            joined,
            columns,
            probes,
            (probe, rows) -> matches.found(probe, all().read(rows, 2)));
    relation.checkNoNewPartition(connection);
    if (found < probes.size() && !lock) {
      relation.checkNotRewritten(connection, found > 0);
    }
  }

  @Override
  public BitSet contains(
      Connection connection, List<String> columns, List<@Nullable Object[]> probes)
      throws SQLException {
    boolean joined = needsJoin(columns, probes);
    String template =
        "select p.n from {0} where exists (select from {1} where {2}"
            + (joined ? ")" : " offset 0)");
    BitSet found = new BitSet();
    probe(connection, template, joined, columns, probes, (probe, rows) -> found.set(probe));
    return found;
  }

  private int probe(
      Connection connection,
      String template,
      boolean joined,
      List<String> columns,
      List<@Nullable Object[]> probes,
      Hit hit)
      throws SQLException {
    Layout by = layout(columns);
    QueryPart target = relation.aliased(connection);
    String sql =
        sql(
            List.of(template, columns),
            () -> {
              Unnest given = new Unnest(by);
              return SQL.render(
                  template,
                  given.table(),
                  target,
                  given.equalTo(by.size()),
                  DSL.list(all().selected(ALIAS)));
            });
    replanFor(connection, probes);
    int found = 0;
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      Unnest.bind(statement, 1, by, probes);
      statement.setFetchSize(FETCH_ROWS);
      try (ResultSet rows =
          joined ? PostgresTransactions.queryByJoin(statement) : statement.executeQuery()) {
        for (; rows.next(); found++) {
          hit.accept(rows.getInt(1) - 1, rows);
        }
      }
    }
    return found;
  }

  /** Without an index, a look-up for each probe would read the whole table each time. */
  private boolean needsJoin(List<String> columns, List<@Nullable Object[]> probes) {
    if (probes.size() <= FEW_PROBES) {
      return false;
    }
    List<Index> indexes = new ArrayList<>(schema().indexes());
    if (!schema().primaryKey().isEmpty()) {
      indexes.add(Index.of("", schema().primaryKey(), Index.Kind.UNIQUE_CONSTRAINT));
    }
    return indexes.stream().noneMatch(index -> serves(index, Set.copyOf(columns)));
  }

  private static boolean serves(Index index, Set<String> columns) {
    int used = (int) index.columns().stream().takeWhile(columns::contains).count();
    return index.filter().isEmpty()
        && (used == columns.size()
            || (used == index.columns().size() && index.uniqueOverAllRows()));
  }

  /** A session keeps plans that it made while a table was tiny, those of foreign keys too. */
  private static void replanFor(Connection connection, List<?> batch) throws SQLException {
    if (batch.size() >= REPLAN_ROWS) {
      Jdbc.execute(connection, "discard plans");
    }
  }

  @Override
  public List<@Nullable Object[]> range(
      Connection connection, IndexRange range, int maxRows, long maxBytes) throws SQLException {
    RangeQuery query = new RangeQuery(all(), layout(range.columns()), range, maxRows);
    QueryPart target = relation.aliased(connection);
    String sql = sql(List.of("range", range.shape(), maxRows), () -> query.render(target));
    RangeQuery.Page page = query.run(connection, sql, maxBytes);
    relation.checkNoNewPartition(connection);
    if (page.last()) {
      relation.checkNotRewritten(connection, !page.rows().isEmpty());
    }
    return page.rows();
  }

  @Override
  public void insert(Connection connection, List<@Nullable Object[]> rows) throws SQLException {
    Layout written = insertable();
    // COPY ignores rules, and so stores a row in the table that its sender has it in.
    boolean copy = rows.size() >= COPY_ROWS || relation.traits(connection).hasRules();
    long stored;
    if (copy && BinaryCopy.handles(written)) {
      String sql =
          sql(
              List.of("copy"),
              () ->
                  SQL.render(
                      "copy {0} ({1}) from stdin (format binary)",
                      table(), Syntax.names(written.names())));
      stored = BinaryCopy.run(connection, sql, written, rows);
    } else {
      try (PreparedStatement statement = connection.prepareStatement(insertSql())) {
        bindInsert(statement, 1, rows);
        stored = statement.executeUpdate();
      }
    }
    relation.checkNoNewPartition(connection);
    if (stored < rows.size()) {
      throw new SQLException(
          "A trigger or rule of table " + schema().name() + " kept a row out of it.", "23000");
    }
  }

  String insertSql() {
    return sql(
        List.of("insert"),
        () -> {
          Unnest given = new Unnest(insertable());
          return SQL.render(
              "insert into {0} ({1}) overriding system value select {2} from {3}",
              table(), Syntax.names(insertable().names()), DSL.list(given.values()), given.table());
        });
  }

  int bindInsert(PreparedStatement statement, int firstIndex, List<@Nullable Object[]> rows)
      throws SQLException {
    return Unnest.bindFromRows(statement, firstIndex, insertable(), rows);
  }

  @Override
  public void update(Connection connection, List<RowUpdate> updates) throws SQLException {
    Layout written = changedBy(updates);
    if (written.size() == 0) {
      return;
    }
    QueryPart target = relation.aliased(connection);
    String sql = sql(List.of("update", written.names()), () -> updateSql(target, written));
    replanFor(connection, updates);
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      List<@Nullable Object[]> before = updates.stream().map(RowUpdate::before).toList();
      List<@Nullable Object[]> after = updates.stream().map(RowUpdate::after).toList();
      int next = Unnest.bindFromRows(statement, 1, key(), before);
      Unnest.bindFromRows(statement, next, written, after);
      statement.executeUpdate();
    }
  }

  private String updateSql(QueryPart target, Layout written) {
    Unnest given = new Unnest(key(), written);
    int keys = key().size();
    List<QueryPart> assignments =
        IntStream.range(0, written.size())
            .<QueryPart>mapToObj(
                i -> DSL.sql("{0} = {1}", written.fields().get(i), given.value(keys + i)))
            .toList();
    return SQL.render(
        "update {0} set {1} from {2} where {3}",
        target, DSL.list(assignments), given.table(), given.lookedUp(keys));
  }

  @Override
  public void delete(Connection connection, List<@Nullable Object[]> keys) throws SQLException {
    replanFor(connection, keys);
    try (PreparedStatement statement = connection.prepareStatement(deleteSql(connection))) {
      Unnest.bind(statement, 1, key(), keys);
      statement.executeUpdate();
    }
  }

  String deleteSql(Connection connection) throws SQLException {
    QueryPart target = relation.aliased(connection);
    return sql(
        List.of("delete"),
        () -> {
          Unnest given = new Unnest(key());
          return SQL.render(
              "delete from {0} using {1} where {2}",
              target, given.table(), given.lookedUp(key().size()));
        });
  }

  @Override
  public void reseed(Connection connection, List<Column> identities) throws SQLException {
    for (Column identity : identities) {
      sequence(identity).movePastRows(connection, relation.aliased(connection));
    }
  }

  @Override
  public Optional<CheckConstraints> checks() {
    return Optional.of(new PostgresChecks(this));
  }

  @Override
  public Optional<KeyCounter> keyCounter() {
    List<Column> key = schema().keyColumns();
    return key.size() == 1 && key.getFirst().generation().isIdentity()
        ? Optional.of(sequence(key.getFirst()))
        : Optional.empty();
  }

  private Sequence sequence(Column identity) {
    return sequences.computeIfAbsent(identity.name(), name -> new Sequence(schema().name(), name));
  }

  @Override
  public long estimateRows(Connection connection) throws SQLException {
    String name = SQL.quoted(schema().name());
    return Jdbc.queryLong(connection, ESTIMATE, name, name);
  }

  @Override
  public long storedBytes(Connection connection) throws SQLException {
    return Jdbc.queryLong(
        connection,
        "select pg_total_relation_size(?::text::regclass)",
        SQL.quoted(schema().name()));
  }

  @Override
  public boolean isEmpty(Connection connection) throws SQLException {
    QueryPart target = relation.aliased(connection);
    String sql = sql(List.of("empty"), () -> SQL.render("select 1 from {0} limit 1", target));
    return Jdbc.queryLong(connection, sql) == 0;
  }

  private interface Hit {
    void accept(int probe, ResultSet rows) throws SQLException;
  }
}
