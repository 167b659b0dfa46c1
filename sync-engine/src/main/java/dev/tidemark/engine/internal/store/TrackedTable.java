package dev.tidemark.engine.internal.store;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Catalog;
import dev.tidemark.engine.dialect.Dialect;
import dev.tidemark.engine.dialect.Layout;
import dev.tidemark.engine.dialect.PendingLog;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.internal.hash.Hashes;
import dev.tidemark.engine.internal.hash.RowKey;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A host's table with its tracking objects, whether or not those exist yet. */
public final class TrackedTable {
  private static final int LABEL_LETTERS = 20;

  private final Dialect dialect;
  private final Catalog.Table table;
  private final Capture capture;
  private final CaptureNeeds needs;
  private final Map<String, Integer> columnIds = new LinkedHashMap<>();
  private final List<String> filterColumns;
  private final List<Integer> filterColumnIds;
  private final boolean integerKey;
  private final long keySignature;
  private final String captureRevision;
  private final long captureSignature;
  private final PendingLog log;
  private final VersionTable versions;
  private final Map<List<String>, SqlTable> projections = new ConcurrentHashMap<>();

  TrackedTable(Dialect dialect, Catalog.Table table, CaptureNeeds needs) {
    TableSchema schema = table.schema();
    TrackingTables tracking = new TrackingTables(dialect);
    int id = idOf(schema.name());
    String letters = schema.name().name().replaceAll("[^A-Za-z0-9]", "").toLowerCase(Locale.ROOT);
    String label = letters.substring(0, Math.min(letters.length(), LABEL_LETTERS)) + "_" + id;
    this.dialect = dialect;
    this.table = table;
    this.needs = needs;
    schema.columnNames().forEach(column -> columnIds.put(column, Hashes.id(column)));
    this.filterColumns = columnsAmong(needs.filtered());
    this.filterColumnIds = filterColumns.stream().map(this::columnId).toList();
    Set<String> ignored = Set.copyOf(columnsAmong(needs.ignored()));
    Stream<String> merged =
        schema.columns().stream()
            .filter(column -> needs.merged() && column.insertable())
            .map(Column::name)
            .filter(column -> !ignored.contains(column) && !schema.primaryKey().contains(column));
    List<String> watched = Stream.concat(filterColumns.stream(), merged).distinct().toList();
    this.capture =
        new Capture(id, label, schema, tracking.log(label, schema, watched), watched, ignored);
    this.integerKey = dialect.hasIntegerKey(schema);
    this.keySignature = keySignature(name -> name);
    this.captureRevision = dialect.ddl().captureRevision(capture);
    this.captureSignature =
        Hashes.of(
            List.of(
                    schema.columns().stream()
                        .map(column -> column.name() + " " + column.type())
                        .toList(),
                    capture.watched(),
                    needs.text(),
                    captureRevision)
                .toString());
    this.log = dialect.pendingLog(capture);
    this.versions = new VersionTable(dialect.table(tracking.versions(label, integerKey)));
  }

  private List<String> columnsAmong(Set<Integer> ids) {
    return columnIds.keySet().stream().filter(column -> ids.contains(columnId(column))).toList();
  }

  public int columnId(String column) {
    return requireNonNull(columnIds.get(column));
  }

  /** Returns the columns that are not among some, unless those are none. */
  public Set<String> columnsBesides(Set<Integer> ids) {
    return ids.isEmpty() || ids.containsAll(columnIds.values())
        ? Set.of()
        : columnIds.keySet().stream()
            .filter(column -> !ids.contains(columnId(column)))
            .collect(toSet());
  }

  public CaptureNeeds needs() {
    return needs;
  }

  /** Returns this table as it would be tracked for other needs. */
  TrackedTable serving(CaptureNeeds next) {
    return next.equals(needs) ? this : new TrackedTable(dialect, table, next);
  }

  /** Returns the columns that filters read. They come first among the watched ones. */
  public List<String> filterColumns() {
    return filterColumns;
  }

  public List<Integer> filterColumnIds() {
    return filterColumnIds;
  }

  /**
   * Returns what some columns hold in the rows of these keys, with null for a row that is not
   * there.
   */
  public List<@Nullable Object @Nullable []> valuesOf(
      Connection connection, List<String> columns, List<RowKey> keys) throws SQLException {
    SqlTable rows = keyAnd(columns);
    Layout wanted = rows.layout(columns);
    List<@Nullable Object @Nullable []> found =
        Rows.find(connection, rows, keys.stream().map(RowKey::values).toList(), false);
    found.replaceAll(row -> row == null ? null : wanted.pick(row));
    return found;
  }

  public static int idOf(TableName name) {
    return Hashes.id(name.schema() + "\0" + name.name());
  }

  public int id() {
    return capture.id();
  }

  public TableName name() {
    return schema().name();
  }

  public TableSchema schema() {
    return table.schema();
  }

  public boolean hasHostTriggers() {
    return table.hasHostTriggers();
  }

  public Set<String> trackingTriggers() {
    return table.trackingTriggers();
  }

  public Capture capture() {
    return capture;
  }

  public PendingLog log() {
    return log;
  }

  public VersionTable versions() {
    return versions;
  }

  /** Returns the statements that read and write these columns, which include the key. */
  public SqlTable rows(List<String> columns) {
    return projections.computeIfAbsent(columns, names -> dialect.table(schema().project(names)));
  }

  /** Returns the statements that read the key and these columns, in that order. */
  public SqlTable keyAnd(List<String> columns) {
    return rows(
        Stream.concat(schema().primaryKey().stream(), columns.stream()).distinct().toList());
  }

  /** Returns whether the version table can be asked for a key, which may come from elsewhere. */
  public boolean canHaveKey(@Nullable Object[] keyValues) {
    return !Rows.hasNull(keyValues) && (!integerKey || keyValues[0] instanceof Long);
  }

  /** Returns the key that some values start with. */
  public RowKey key(@Nullable Object[] values) {
    int size = schema().primaryKey().size();
    return RowKey.of(values.length == size ? values : Arrays.copyOf(values, size), integerKey);
  }

  /** Changes when stored keys would no longer name the same rows. */
  public long keySignature() {
    return keySignature;
  }

  /** Returns the signature that the key would have under other names. */
  public long keySignature(UnaryOperator<String> names) {
    return Hashes.of(
        integerKey
            + schema().keyColumns().stream()
                .map(key -> names.apply(key.name()) + " " + key.kind())
                .collect(joining("\0")));
  }

  String captureRevision() {
    return captureRevision;
  }

  /** Changes when the triggers must be made again. */
  public long captureSignature() {
    return captureSignature;
  }
}
