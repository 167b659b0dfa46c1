package dev.tidemark.engine.internal.store;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.Index;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Ddl;
import dev.tidemark.engine.dialect.Dialect;
import dev.tidemark.engine.internal.hash.Hashes;
import dev.tidemark.engine.internal.hash.RowKey;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The definitions of Tidemark's own tables. They are stored: a change needs a new format. */
public final class TrackingTables {
  public static final int FORMAT = 1;

  private static final ColumnType INT = ColumnType.of(ValueKind.INTEGER, 32, 0);
  private static final ColumnType LONG = ColumnType.of(ValueKind.INTEGER, 64, 0);
  private static final ColumnType KEY = ColumnType.of(ValueKind.BINARY, RowKey.MAX_BYTES, 0);
  private static final ColumnType BYTES = ColumnType.of(ValueKind.BINARY);

  private final Ddl ddl;

  public TrackingTables(Dialect dialect) {
    this.ddl = dialect.ddl();
  }

  /** Returns the tables that all tracked tables share. The last is the one that holds the lock. */
  public List<TableSchema> shared() {
    return List.of(
        captures(),
        history(),
        peers(),
        parked(),
        conflicts(),
        trail(),
        lifted(),
        shelf(),
        replica());
  }

  public TableSchema replica() {
    return table(
        "replica",
        1,
        column("id", INT),
        column("format", INT),
        column("revision", LONG),
        Column.of("ledger", BYTES, true));
  }

  /** Says, for each table whose triggers are in place, which columns they were made for. */
  public TableSchema captures() {
    return table(
        "captures",
        1,
        column("table_id", INT),
        column("signature", LONG),
        column("needs", ColumnType.of(ValueKind.TEXT)),
        column("names", ColumnType.of(ValueKind.TEXT)));
  }

  TableSchema history() {
    return table("history", 1, column("tick", LONG), column("stamp", LONG));
  }

  TableSchema peers() {
    return table("peers", 2, column("role", INT), column("peer", LONG), column("state", BYTES));
  }

  TableSchema parked() {
    return table(
        "parked",
        3,
        column("table_id", INT),
        column("row_key", KEY),
        column("source", LONG),
        column("entry", BYTES));
  }

  TableSchema trail() {
    return table(
        "trail",
        3,
        column("tag", LONG),
        column("tick", LONG),
        column("serial", LONG),
        column("table_id", INT),
        column("row_key", BYTES));
  }

  TableSchema lifted() {
    return table(
        "lifted", 2, column("table_id", INT), column("row_key", KEY), column("entry", BYTES));
  }

  TableSchema shelf() {
    return table(
        "shelf",
        2,
        column("name_hash", KEY),
        column("part", LONG),
        column("expires_from", LONG),
        column("content", BYTES));
  }

  TableSchema conflicts() {
    return table(
        "conflicts", 1, column("id", LONG), column("table_id", INT), column("entry", BYTES));
  }

  TableSchema versions(String label, boolean integerKey) {
    TableSchema table =
        table(
            "rows_" + label,
            1,
            column("row_key", integerKey ? LONG : KEY),
            column("slot", LONG),
            column("version", BYTES));
    Index bySlot =
        Index.of(table.name().name() + "_slot", List.of("slot", "row_key"), Index.Kind.PLAIN);
    return new TableSchema(
        table.name(), table.columns(), table.primaryKey(), List.of(bySlot), List.of());
  }

  TableSchema log(String label, TableSchema table, List<String> watched) {
    List<Column> columns = new ArrayList<>();
    columns.add(column(Capture.OPERATION, ColumnType.of(ValueKind.INTEGER, 16, 0)));
    columns.add(column(Capture.TIME, LONG));
    for (Column key : table.keyColumns()) {
      columns.add(Column.of("key_" + (columns.size() - 1), loggedType(key), true));
    }
    // A column that comes to hold another kind of value gets another column here.
    for (Column old : table.columns(watched)) {
      columns.add(
          Column.of("old_" + Hashes.id(old.name() + " " + old.kind()), loggedType(old), true));
    }
    return table("log_" + label, 0, columns.toArray(Column[]::new));
  }

  // Integers are logged at full width, so that widening the host's key cannot break its writes.
  private static ColumnType loggedType(Column column) {
    return column.kind() == ValueKind.INTEGER ? LONG : column.type();
  }

  private TableSchema table(String name, int keyColumns, Column... columns) {
    List<String> key = Stream.of(columns).limit(keyColumns).map(Column::name).toList();
    return new TableSchema(ddl.trackingTable(name), List.of(columns), key, List.of(), List.of());
  }

  private static Column column(String name, ColumnType type) {
    return Column.of(name, type, false);
  }
}
