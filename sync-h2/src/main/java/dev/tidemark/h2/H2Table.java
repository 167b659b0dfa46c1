package dev.tidemark.h2;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.Generation;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.CheckConstraints;
import dev.tidemark.engine.dialect.ColumnMapping;
import dev.tidemark.engine.dialect.Dialect;
import dev.tidemark.engine.dialect.Failure;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.KeyCounter;
import dev.tidemark.engine.dialect.Layout;
import dev.tidemark.engine.dialect.RowUpdate;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.value.Values;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.h2.api.ErrorCode;
import org.jooq.Condition;
import org.jooq.QueryPart;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Reads and writes an H2 table. */
final class H2Table extends SqlTable {
  private static final long MAX_WAIT = TimeUnit.SECONDS.toNanos(1);
  private static final long MAX_WAIT_WHILE_BLOCKING = TimeUnit.MILLISECONDS.toNanos(50);
  private static final long POLL = TimeUnit.MILLISECONDS.toNanos(1);
  private static final int FEW_PROBES = 8;
  private static final int SMALL_ROW_BYTES = 64 << 10;

  private final TableSchema whole;

  H2Table(Dialect dialect, TableSchema schema, TableSchema whole) {
    super(dialect, schema);
    this.whole = whole;
  }

  /**
   * When a key changes only in what its collation ignores, H2 leaves the old spelling in the index,
   * and answers from there unless the row has been read. This condition reads it.
   */
  static Optional<Condition> readingTheRow(TableSchema table) {
    return table.columnNames().stream()
        .filter(column -> !table.primaryKey().contains(column))
        .filter(column -> table.keyColumns().stream().anyMatch(key -> key.kind().isText()))
        .findFirst()
        .map(column -> DSL.condition("{0} is null or {0} is not null", DSL.name(column)));
  }

  @Override
  protected Condition everyRow() {
    return readingTheRow(schema()).or(() -> readingTheRow(whole)).orElse(DSL.noCondition());
  }

  /** H2 holds all of a result in memory, so probes go together only after rows have been small. */
  @Override
  public void match(
      Connection connection,
      List<String> columns,
      List<@Nullable Object[]> probes,
      boolean lock,
      Matches matches)
      throws SQLException {
    Layout by = layout(columns);
    if (probes.size() < FEW_PROBES || !ProbeList.serves(by, probes)) {
      super.match(connection, columns, probes, lock, matches);
      return;
    }
    try (PreparedStatement one = connection.prepareStatement(matchSql(by, 1, lock));
        PreparedStatement many = connection.prepareStatement(matchSql(by, ProbeList.SIZE, lock))) {
      for (int first = 0, size = 1; first < probes.size(); ) {
        PreparedStatement statement = size == 1 ? one : many;
        ProbeList list = new ProbeList(probes, first, size);
        list.bind(statement, size);
        long largest = 0;
        try (ResultSet rows = executeProbe(statement)) {
          while (rows.next()) {
            @Nullable Object[] row = all().read(rows, 1);
            largest = Math.max(largest, Values.sizeOf(row));
            list.match(row[by.position(0)], row, matches);
          }
        }
        first += size;
        size = largest < SMALL_ROW_BYTES ? ProbeList.SIZE : 1;
      }
    }
  }

  private String matchSql(Layout by, int size, boolean lock) {
    return sql(
        List.of("match", by.names(), size, lock),
        () -> {
          Condition listed =
              DSL.condition(
                  "{0} in ({1})",
                  by.fields().getFirst(),
                  DSL.list(Collections.nCopies(size, by.placeholders().getFirst())));
          return syntax().render(selectAll().and(listed)) + (lock ? lockClause() : "");
        });
  }

  @Override
  protected String lockClause() {
    return " for update nowait";
  }

  /**
   * Polls for a row lock. Were the sync to wait inside H2, a deadlock would end the youngest
   * transaction, which is usually the host's. This way the sync is the one to give up.
   */
  @Override
  protected ResultSet executeProbe(PreparedStatement statement) throws SQLException {
    for (long start = 0; ; ) {
      try {
        return statement.executeQuery();
      } catch (SQLException e) {
        start = start == 0 ? System.nanoTime() : start;
        long waited = System.nanoTime() - start;
        if (Failure.ofState(e) != Failure.BUSY
            || e.getErrorCode() == ErrorCode.DEADLOCK_1
            || waited > MAX_WAIT
            || (waited > MAX_WAIT_WHILE_BLOCKING
                && Jdbc.queryLong(statement.getConnection(), Routine.BLOCKS_OTHERS.call()) != 0)) {
          throw e;
        }
        LockSupport.parkNanos(POLL);
      }
    }
  }

  @Override
  protected String insertStatement(Layout written) {
    boolean overrides =
        written.mappings().stream()
            .anyMatch(each -> each.column().generation() == Generation.IDENTITY_ALWAYS);
    return syntax()
        .render(
            "insert into {0} ({1})"
                + (overrides ? " overriding system value" : "")
                + " values ({2})",
            table(),
            DSL.list(written.fields()),
            DSL.list(written.placeholders()));
  }

  @Override
  protected boolean changesUnlessWritten(Column column) {
    return column.expression() != null && column.expression().sql().contains(H2Catalog.ON_UPDATE);
  }

  // H2 checks unique indexes when an UPDATE ends, but row by row in a MERGE or a batch.
  @Override
  public void updateAtOnce(Connection connection, List<RowUpdate> updates) throws SQLException {
    Layout written = changedBy(updates);
    if (written.size() == 0) {
      return;
    }
    Condition isRow = key().equalToBound(key().size());
    List<QueryPart> assignments = new ArrayList<>();
    for (ColumnMapping mapping : written.mappings()) {
      String type = mapping.column().type().declaration();
      QueryPart choice =
          DSL.sql("when {0} then cast({1} as {2})", isRow, mapping.placeholder(), DSL.raw(type));
      QueryPart choices =
          DSL.raw(String.join(" ", Collections.nCopies(updates.size(), syntax().render(choice))));
      assignments.add(DSL.sql("{0} = case {1} end", DSL.name(mapping.column().name()), choices));
    }
    QueryPart keys = DSL.sql("({0})", DSL.list(key().placeholders()));
    String sql =
        syntax()
            .render(
                "update {0} set {1} where ({2}) in ({3})",
                table(),
                DSL.list(assignments),
                DSL.list(key().fields()),
                DSL.list(Collections.nCopies(updates.size(), keys)));
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      int index = 1;
      for (int column = 0; column < written.size(); column++) {
        for (RowUpdate update : updates) {
          index = key().bindFromRow(statement, index, update.before());
          written
              .mappings()
              .get(column)
              .bind(statement, index++, update.after()[written.position(column)]);
        }
      }
      for (RowUpdate update : updates) {
        index = key().bindFromRow(statement, index, update.before());
      }
      statement.executeUpdate();
    }
  }

  @Override
  public long estimateRows(Connection connection) throws SQLException {
    TableName name = schema().name();
    return Jdbc.queryLong(connection, Routine.ESTIMATE_ROWS.call(), name.schema(), name.name());
  }

  @Override
  public long storedBytes(Connection connection) throws SQLException {
    TableName name = schema().name();
    return Jdbc.queryLong(connection, Routine.STORED_BYTES.call(), name.schema(), name.name());
  }

  @Override
  public void reseed(Connection connection, List<Column> identities) throws SQLException {
    for (Column column : identities) {
      String sql =
          syntax()
              .render(
                  "select min({0}), max({0}) from {1} having count(*) > 0",
                  DSL.name(column.name()), table());
      H2Counter counter = new H2Counter(schema().name(), column.name());
      for (long[] ends :
          Jdbc.query(connection, sql, row -> new long[] {row.getLong(1), row.getLong(2)})) {
        // Only the end that the counter runs towards moves it.
        counter.pass(connection, ends[0]);
        counter.pass(connection, ends[1]);
      }
    }
  }

  @Override
  public Optional<CheckConstraints> checks() {
    return Optional.of(new H2Checks(this));
  }

  @Override
  public Optional<KeyCounter> keyCounter() {
    List<Column> key = schema().keyColumns();
    return key.size() == 1 && key.getFirst().generation().isIdentity()
        ? Optional.of(new H2Counter(schema().name(), key.getFirst().name()))
        : Optional.empty();
  }
}
