package dev.tidemark.engine.internal.store;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncBusyException;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.Catalog;
import dev.tidemark.engine.dialect.Dialect;
import dev.tidemark.engine.dialect.SqlTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The catalog at one moment, with all that is derived from it. */
public final class KnownSchema {
  /** The signature of a capture that is gone, and whose names are still remembered. */
  public static final long RELEASED = 0;

  private final Dialect dialect;

  private final Catalog catalog;
  private final Map<Integer, Captured> captures;
  private final boolean installed;
  private final Map<TableName, List<Reference>> references = new HashMap<>();
  private final Map<TableName, TrackedTable> tables = new ConcurrentHashMap<>();
  private final Map<TableName, Integer> ids = new ConcurrentHashMap<>();
  private final Cache<List<Object>, ScopeView> scopes =
      Caffeine.newBuilder().maximumSize(1024).executor(Runnable::run).build();
  private volatile Object latestStamp;

  private KnownSchema(
      Dialect dialect, Object stamp, Catalog catalog, Map<Integer, Captured> captures) {
    this.dialect = dialect;

    this.latestStamp = stamp;
    this.catalog = catalog;
    this.captures = captures;
    this.installed = has(new TrackingTables(dialect).replica().name());
    for (TableSchema child : hostTables()) {
      for (ForeignKey key : child.foreignKeys()) {
        references
            .computeIfAbsent(key.parent(), parent -> new ArrayList<>())
            .add(new Reference(child.name(), key));
      }
    }
  }

  static KnownSchema read(
      Dialect dialect, Connection connection, Object stamp, @Nullable KnownSchema earlier)
      throws SQLException {
    Catalog catalog = dialect.readCatalog(connection);
    Map<Integer, Captured> captures =
        catalog.tables().containsKey(new TrackingTables(dialect).captures().name())
            ? readCaptures(dialect, connection)
            : Map.of();
    // Stamps also move for temporary tables and the like; the statements made so far still hold.
    if (earlier != null
        && earlier.catalog.equals(catalog)
        && earlier.captures.equals(captures)
        && earlier.hasSameTriggerNeeds()) {
      earlier.latestStamp = stamp;
      return earlier;
    }
    return new KnownSchema(dialect, stamp, catalog, captures);
  }

  private boolean hasSameTriggerNeeds() {
    return tables.values().stream()
        .allMatch(table ->
            table.captureRevision().equals(dialect.ddl().captureRevision(table.capture())));
  }

  private static Map<Integer, Captured> readCaptures(Dialect dialect, Connection connection)
      throws SQLException {
    Map<Integer, Captured> captures = new HashMap<>();
    Pager pager = Pager.byKey(dialect.table(new TrackingTables(dialect).captures()));
    while (!pager.isDone()) {
      for (@Nullable Object[] row : pager.next(connection, 4096)) {
        captures.put(
            (int) Rows.number(row, 0),
            new Captured(
                Rows.number(row, 1),
                CaptureNeeds.parse((String) requireNonNull(row[2])),
                ColumnHistory.parse((String) requireNonNull(row[3]))));
      }
    }
    return captures;
  }

  Object stamp() {
    return latestStamp;
  }

  public Dialect dialect() {
    return dialect;
  }

  public Catalog catalog() {
    return catalog;
  }

  public boolean has(TableName table) {
    return catalog.tables().containsKey(table);
  }

  public boolean hasKeyedTable(TableName name) {
    Catalog.Table table = catalog.tables().get(name);
    return table != null && !table.schema().primaryKey().isEmpty();
  }

  /** Returns whether a table's log is there, with all the columns that its capture needs now. */
  public boolean hasWholeLog(TrackedTable table) {
    Catalog.Table log = catalog.tables().get(table.capture().log().name());
    return log != null
        && log.schema().columnNames().containsAll(table.capture().log().columnNames());
  }

  public boolean isInstalled() {
    return installed;
  }

  public List<TableSchema> hostTables() {
    return catalog.tables().values().stream()
        .map(Catalog.Table::schema)
        .filter(table -> !dialect.ddl().isTracking(table.name()))
        .toList();
  }

  public TrackedTable table(TableName name) {
    Catalog.Table table = catalog.tables().get(name);
    if (table == null) {
      throw new SyncBusyException(
          "Table " + name + " was dropped during the sync. Try again.", null);
    }
    Captured captured = captures.get(idOf(name));
    return tables.computeIfAbsent(
        name,
        _ ->
            new TrackedTable(
                dialect,
                table,
                captured == null
                    ? CaptureNeeds.PLAIN
                    : history(table.schema()).underPresentNames(captured.needs())));
  }

  /** Returns a table as it must be tracked for one more scope, besides those that it serves. */
  TrackedTable table(TableName name, CaptureNeeds needs) {
    TrackedTable table = table(name);
    return table.serving(captures.containsKey(table.id()) ? table.needs().and(needs) : needs);
  }

  /** Returns the foreign keys that refer to a table. */
  public List<Reference> referencesTo(TableName parent) {
    return references.getOrDefault(parent, List.of());
  }

  /** Returns the ids of the tables whose triggers were ever completed. */
  public Set<Integer> capturedIds() {
    return captures.keySet().stream().filter(this::wasCaptured).collect(toSet());
  }

  public boolean wasCaptured(int tableId) {
    Captured captured = captures.get(tableId);
    return captured != null && captured.signature() != RELEASED;
  }

  /** Returns whether the table's triggers are all there, and were made for its present columns. */
  public boolean isCapturing(TrackedTable table) {
    Captured captured = captures.get(table.id());
    return captured != null
        && captured.signature() == table.captureSignature()
        && !hasLostTriggers(table);
  }

  /** Returns whether tracking objects that were once complete are gone or switched off. */
  public boolean hasLostTriggers(TrackedTable table) {
    Captured captured = captures.get(table.id());
    if (captured == null || captured.signature() == RELEASED) {
      return false;
    }
    Set<String> expected = dialect.ddl().triggerNames(table.capture());
    // A dialect may name its triggers after the columns, which have changed if the signature has.
    boolean intact =
        captured.signature() == table.captureSignature()
            ? table.trackingTriggers().containsAll(expected)
            : table.trackingTriggers().size() >= expected.size();
    return !intact || !has(table.capture().log().name()) || !has(table.versions().schema().name());
  }

  public ScopeView view(Scope scope) {
    return scopes.get(
        List.of(scope.includesAllTables(), scope.tables()), _ -> ScopeView.resolve(this, scope));
  }

  /** Returns the names that a table's columns have had, up to its present ones. */
  public ColumnHistory history(TableSchema table) {
    Captured captured = captures.get(idOf(table.name()));
    return captured == null ? ColumnHistory.of(table) : captured.history().upTo(table);
  }

  /** Returns the names as they were when a table's triggers were last made. */
  public Optional<ColumnHistory> capturedHistory(TableName table) {
    return Optional.ofNullable(captures.get(idOf(table))).map(Captured::history);
  }

  /** Returns the tables that were tracked, and have been dropped. */
  List<TableName> droppedTables() {
    return captures.values().stream()
        .map(captured -> captured.history().table())
        .filter(name -> !has(name))
        .toList();
  }

  private record Captured(long signature, CaptureNeeds needs, ColumnHistory history) {}

  /** A foreign key, seen from the table that it refers to. */
  public record Reference(TableName child, ForeignKey key) {}

  public int idOf(TableName table) {
    return ids.computeIfAbsent(table, TrackedTable::idOf);
  }

  /** Returns the statements that read a table's key, if it has one, and then these columns. */
  public SqlTable keyAnd(TableName name, List<String> columns) {
    TableSchema table = requireNonNull(catalog.tables().get(name)).schema();
    return table.primaryKey().isEmpty()
        ? dialect.table(table.project(columns))
        : table(name).keyAnd(columns);
  }

  /**
   * Returns the table or, if it has been dropped or has lost its key, enough to name its tracking
   * objects.
   */
  public TrackedTable tableOrStandIn(TableName name) {
    if (hasKeyedTable(name)) {
      return table(name);
    }
    Column key = Column.of("id", ColumnType.of(ValueKind.INTEGER, 64, 0), false);
    TableSchema standIn =
        new TableSchema(name, List.of(key), List.of(key.name()), List.of(), List.of());
    return new TrackedTable(
        dialect, new Catalog.Table(standIn, false, Set.of()), CaptureNeeds.PLAIN);
  }
}
