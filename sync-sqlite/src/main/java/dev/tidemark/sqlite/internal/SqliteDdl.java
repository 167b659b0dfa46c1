package dev.tidemark.sqlite.internal;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.Expression;
import dev.tidemark.api.schema.Generation;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Ddl;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** SQLite takes foreign keys only inside a table's definition, where the parent need not exist. */
final class SqliteDdl extends Ddl {
  /**
   * Names a primary key that is the rowid for speed alone: it is no identity where it came from.
   */
  static final String GIVEN_KEY = "given_key";

  private static final List<String> FLAG_TABLES =
      List.of(TrackingNames.MUTED, TrackingNames.MARKED);

  private final Definitions definitions;

  SqliteDdl(Definitions definitions) {
    super(SqliteSyntax.INSTANCE);
    this.definitions = definitions;
  }

  /** Returns whether a table that is created from this schema has the rowid as its key. */
  static boolean getsRowidKey(TableSchema table) {
    if (table.primaryKey().size() != 1) {
      return false;
    }
    ColumnType type = table.keyColumns().getFirst().type();
    return type.kind() == ValueKind.INTEGER
        && (type.declaration().isEmpty() || type.declaration().equalsIgnoreCase("integer"));
  }

  @Override
  public TableName trackingTable(String name) {
    return TableName.of(TrackingNames.PREFIX + name);
  }

  @Override
  public boolean isTracking(TableName table) {
    return TrackingNames.isTracking(table.toString());
  }

  @Override
  public List<String> install() {
    return Stream.concat(
            FLAG_TABLES.stream()
                .map(name -> "create table if not exists " + name + " (id integer primary key)"),
            Stream.of(Captured.CREATE))
        .toList();
  }

  @Override
  public List<String> uninstall() {
    return Stream.concat(FLAG_TABLES.stream(), Stream.of(TrackingNames.CAPTURED))
        .map(name -> "drop table if exists " + name)
        .toList();
  }

  @Override
  public Set<String> triggerNames(Capture capture) {
    return Triggers.names(capture);
  }

  @Override
  public String captureRevision(Capture capture) {
    boolean keepsKeys =
        definitions.captured(capture.table().name()).filter(Captured::keepsKeys).isPresent();
    return Triggers.revision(definitions.of(capture.table()))
        + (keepsKeys ? " keeps keys" : "")
        + ZonedKeys.revision(capture.table());
  }

  @Override
  public List<String> startCapture(Capture capture) {
    return new Triggers(capture, definitions).create();
  }

  @Override
  public List<String> stopCapture(Capture capture) {
    return new Triggers(capture, definitions).drop();
  }

  /** Without a rowid, a table is its key's index, and each row is stored once. */
  @Override
  public List<String> createTrackingTable(TableSchema table) {
    List<String> statements = new ArrayList<>(super.createTrackingTable(table));
    if (!table.primaryKey().isEmpty() && !getsRowidKey(table)) {
      statements.set(0, statements.getFirst() + " without rowid");
    }
    return statements;
  }

  @Override
  protected String typeOf(ColumnType type, boolean indexed) {
    return TypeNames.of(type);
  }

  @Override
  protected String defaultOf(Column column, Expression expression) {
    return Defaults.of(column, expression);
  }

  @Override
  protected List<String> createSchema(String schema) {
    return List.of();
  }

  @Override
  protected List<String> elements(TableSchema table) {
    List<String> elements = super.elements(table);
    if (getsRowidKey(table)) {
      Column key = table.keyColumns().getFirst();
      String name = SqliteSyntax.quoted(key.name());
      elements.set(
          table.columns().size(),
          key.generation().isIdentity()
              ? "primary key (" + name + " autoincrement)"
              : "constraint " + GIVEN_KEY + " primary key (" + name + ")");
    }
    table.foreignKeys().forEach(key -> elements.add(foreignKey(key)));
    return elements;
  }

  @Override
  protected List<String> addForeignKeys(TableSchema table) {
    return List.of();
  }

  @Override
  public String columnDefinition(TableSchema table, Column column) {
    if (isTracking(table.name()) && table.primaryKey().isEmpty() && column.nullable()) {
      // Without a type, a log's column keeps any value as the host's had it, whatever that becomes.
      return SqliteSyntax.quoted(column.name());
    }
    return super.columnDefinition(
        table,
        column.generation().isIdentity()
            ? Column.of(column.name(), column.type(), column.nullable())
            : column);
  }

  /**
   * ADD COLUMN takes no default but a constant. Another is then written into the table's
   * definition, as SQLite's manual describes under ALTER TABLE, and applies to new rows alone.
   */
  @Override
  public List<String> addColumn(TableSchema table, Column column) {
    Expression fallback = column.expression();
    String add = "alter table " + SqliteSyntax.quoted(table.name()) + " add ";
    if (column.generation() == Generation.COMPUTED
        || fallback == null
        || fallback.meaning() == Expression.Meaning.CONSTANT) {
      return List.of(add + columnDefinition(table, column));
    }
    String stopgap = " default (null /* " + TrackingNames.PREFIX + " */)";
    return List.of(
        add + columnDefinition(table, Column.of(column.name(), column.type(), true)) + stopgap,
        "pragma writable_schema = on",
        "update sqlite_master set sql = replace(sql, %s, %s) where type = 'table' and name = %s"
            .formatted(
                SqliteSyntax.literal(stopgap),
                SqliteSyntax.literal(defaultClause(column)),
                SqliteSyntax.literal(table.name().toString())),
        "pragma writable_schema = reset");
  }
}
