package dev.tidemark.engine.internal.store;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncBusyException;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.Dialect;
import dev.tidemark.engine.dialect.Jdbc;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jooq.QueryPart;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Reads, locks and writes the replica's row, and leads to the other shared tracking tables. */
public final class Ledgers {
  // By its key, so that a server which is told to avoid scans keeps the plan.
  private static final String THE_ROW = " where {1} = 1";
  private static final String FIELDS = "{2}, {3}, case when {3} = ? then null else {4} end";
  private static final String SELECT = "select " + FIELDS + " from {0}" + THE_ROW;
  private static final String LOCK = "update {0} set {3} = {3}" + THE_ROW;

  private final Dialect dialect;
  private final TrackingTables tables;
  private final History history;
  private final Peers peers;
  private final Parking parking;
  private final Conflicts conflicts;
  private final Trail trail;
  private final LiftedRows lifted;
  private final Map<String, String> statements = new ConcurrentHashMap<>();
  private volatile @Nullable Ledger last;

  Ledgers(Dialect dialect) {
    this.dialect = dialect;
    this.tables = new TrackingTables(dialect);
    this.history = new History(dialect.table(tables.history()));
    this.peers = new Peers(dialect.table(tables.peers()));
    this.parking = new Parking(dialect.table(tables.parked()));
    this.trail = new Trail(dialect.table(tables.trail()));
    this.lifted = new LiftedRows(dialect.table(tables.lifted()));
    this.conflicts = new Conflicts(dialect.table(tables.conflicts()));
  }

  public History history() {
    return history;
  }

  public Peers peers() {
    return peers;
  }

  public Parking parking() {
    return parking;
  }

  public Trail trail() {
    return trail;
  }

  public LiftedRows lifted() {
    return lifted;
  }

  public Conflicts conflicts() {
    return conflicts;
  }

  /** Returns the ledger as it was last read, without asking the database. */
  public Optional<Ledger> lastRead() {
    return Optional.ofNullable(last);
  }

  void forget() {
    last = null;
  }

  /** Returns the statement that gives a new replica its row. */
  public String firstRow() {
    return sql("insert into {0} ({1}, {2}, {3}) values (1, " + TrackingTables.FORMAT + ", 0)");
  }

  public boolean hasRow(Connection connection) throws SQLException {
    return Jdbc.queryLong(connection, sql("select count(*) from {0}")) > 0;
  }

  /** Returns the ledger, not to be changed, or empty before the first provisioning. */
  public Optional<Ledger> read(Connection connection, KnownSchema schema) throws SQLException {
    Ledger known = last;
    Optional<Ledger> current =
        schema.isInstalled()
            ? query(connection, SELECT, known).stream().flatMap(Optional::stream).findFirst()
            : Optional.empty();
    last = current.orElse(null);
    return current;
  }

  Ledger lock(Connection connection) throws SQLException {
    boolean atOnce = dialect.syntax().hasReturning();
    List<Optional<Ledger>> rows =
        atOnce || lockRow(connection)
            ? query(connection, atOnce ? LOCK + " returning " + FIELDS : SELECT, null)
            : List.of();
    if (rows.isEmpty()) {
      throw new SyncBusyException("The database is being provisioned. Try again.", null);
    }
    return rows.getFirst().orElseGet(() -> new Ledger(ReplicaId.random()));
  }

  private boolean lockRow(Connection connection) throws SQLException {
    try (PreparedStatement lock = connection.prepareStatement(sql(LOCK))) {
      return lock.executeUpdate() == 1;
    }
  }

  private List<Optional<Ledger>> query(
      Connection connection, String template, @Nullable Ledger known) throws SQLException {
    long knownRevision = known == null ? 0 : known.revision;
    return Jdbc.query(
        connection,
        sql(template),
        row -> {
          checkFormat(row.getInt(1));
          long revision = row.getLong(2);
          if (revision == knownRevision || revision == 0) {
            return Optional.ofNullable(revision == 0 ? null : known);
          }
          Ledger ledger = Ledger.decode(row.getBytes(3));
          ledger.revision = revision;
          return Optional.of(ledger);
        },
        knownRevision);
  }

  private static void checkFormat(int format) {
    if (format != TrackingTables.FORMAT) {
      throw new StoreException(
          "The tracking tables have format %d, and this Tidemark reads format %d. Upgrade Tidemark."
              .formatted(format, TrackingTables.FORMAT),
          null,
          false);
    }
  }

  void write(Connection connection, Ledger ledger) throws SQLException {

    try (PreparedStatement update =
        connection.prepareStatement(sql("update {0} set {3} = ?, {4} = ?" + THE_ROW))) {
      update.setLong(1, ledger.revision);
      update.setBytes(2, ledger.encode());
      update.executeUpdate();
    }
  }

  private String sql(String template) {
    return statements.computeIfAbsent(
        template,
        _ -> {
          TableSchema replica = tables.replica();
          Stream<QueryPart> columns = replica.columnNames().stream().map(DSL::name);
          Stream<QueryPart> table = Stream.of(dialect.syntax().name(replica.name()));
          return dialect
              .syntax()
              .render(template, Stream.concat(table, columns).toArray(QueryPart[]::new));
        });
  }
}
