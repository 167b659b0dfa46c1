package dev.tidemark.sqlserver;

import static dev.tidemark.sqlserver.SqlServerSyntax.TSQL;
import static dev.tidemark.sqlserver.SqlServerSyntax.literal;
import static java.util.stream.Collectors.joining;

import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.Expression;
import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.api.schema.Generation;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Ddl;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jooq.Name;
import org.jooq.impl.DSL;

/** Writes the T-SQL that creates and drops tables, triggers and procedures. */
final class SqlServerDdl extends Ddl {
  private static final Name SCHEMA = DSL.name(SqlServerSyntax.TRACKING_SCHEMA);

  private volatile List<TableSchema> existing = List.of();

  SqlServerDdl() {
    super(TSQL);
  }

  /** Takes the tables that the catalog last showed, whose cascades new ones must go with. */
  void noteTables(List<TableSchema> tables) {
    existing = tables;
  }

  @Override
  public TableName trackingTable(String name) {
    return new TableName(SqlServerSyntax.TRACKING_SCHEMA, name.toLowerCase(Locale.ROOT));
  }

  @Override
  public boolean isTracking(TableName table) {
    return table.schema().equals(SqlServerSyntax.TRACKING_SCHEMA);
  }

  // With one owner for a table and its log, the host's writers need no permission on the log.
  @Override
  public List<String> install() {
    return List.of(
        unlessSchemaExists(
            SCHEMA.last(), TSQL.render("create schema {0} authorization dbo", SCHEMA)));
  }

  @Override
  public List<String> uninstall() {
    return List.of(TSQL.render("drop schema if exists {0}", SCHEMA));
  }

  @Override
  protected List<String> createSchema(String schema) {
    return List.of(unlessSchemaExists(schema, TSQL.render("create schema {0}", DSL.name(schema))));
  }

  private static String unlessSchemaExists(String schema, String create) {
    return TSQL.render("if schema_id({0}) is null exec ({1})", literal(schema), literal(create));
  }

  @Override
  public Set<String> triggerNames(Capture capture) {
    Set<String> names = new HashSet<>(new Triggers(capture).names());
    names.add(TruncateGuard.keyName(capture));
    return names;
  }

  // CREATE TRIGGER locks the table's schema, and so waits for every open writer.
  @Override
  public List<String> startCapture(Capture capture) {
    TableSchema table = capture.table();
    List<String> statements = new ArrayList<>(stopCapture(capture));
    statements.addAll(LogColumns.retype(capture));
    statements.addAll(new Triggers(capture).create());
    statements.addAll(super.createTables(List.of(TruncateGuard.of(capture))));
    statements.addAll(
        Procedures.create(
            table.project(
                table.columnNames().stream()
                    .filter(name ->
                        table.primaryKey().contains(name) || !capture.ignored().contains(name))
                    .toList())));
    return statements;
  }

  @Override
  public List<String> stopCapture(Capture capture) {
    List<String> statements = new ArrayList<>(new Triggers(capture).drop());
    statements.add(
        TSQL.render("drop table if exists {0}", TSQL.name(TruncateGuard.of(capture).name())));
    statements.add(Procedures.drop(capture.table().name()));
    return statements;
  }

  @Override
  public List<String> createTrackingTable(TableSchema table) {
    List<String> statements =
        new ArrayList<>(
            super.createTables(List.of(isLog(table) ? LogColumns.widened(table) : table)));
    // A lock on a whole log would make the host's writers wait for each other, and for a sync.
    statements.add(
        TSQL.render("alter table {0} set (lock_escalation = disable)", TSQL.name(table.name())));

    return statements;
  }

  @Override
  public List<String> createTables(List<TableSchema> tables) {
    return super.createTables(
        Cascades.permitted(
            tables.stream().map(table -> ForeignTables.adapt(table, tables)).toList(), existing));
  }

  /** A default that is added on its own leaves the rows that are there alone. */
  @Override
  public List<String> addColumn(TableSchema table, Column column) {
    Expression fallback = column.expression();
    if (fallback == null
        || (!column.nullable() && fallback.meaning() == Expression.Meaning.CONSTANT)) {
      return super.addColumn(table, isLog(table) ? LogColumns.widened(column) : column);
    }
    List<String> statements =
        new ArrayList<>(super.addColumn(table, Column.of(column.name(), column.type(), true)));
    if (!defaultClause(column).isEmpty()) {
      statements.add(
          TSQL.render("alter table {0} add", TSQL.name(table.name()))
              + defaultClause(column)
              + TSQL.render(" for {0}", DSL.name(column.name())));
    }
    return statements;
  }

  @Override
  protected List<String> elements(TableSchema table) {
    List<String> elements = new ArrayList<>(super.elements(table));
    if (isLog(table)) {
      elements.add(
          TSQL.render(
              "{0} uniqueidentifier not null default newsequentialid() primary key",
              DSL.name(SqlServerPendingLog.ENTRY_ID.name())));
    }
    return elements;
  }

  private boolean isLog(TableSchema table) {
    return isTracking(table.name())
        && table.primaryKey().isEmpty()
        && table.foreignKeys().isEmpty();
  }

  @Override
  public String columnDefinition(TableSchema table, Column column) {
    String name = TSQL.render(DSL.name(column.name()));
    Expression expression = column.expression();
    String sql = expression == null ? "" : expression.sql();
    if (column.generation() == Generation.COMPUTED) {
      if (sql.isEmpty()) {
        return name + " " + type(table, column) + (column.nullable() ? " null" : " not null");
      }
      boolean enforced = sql.endsWith(" persisted") && !column.nullable();
      return name + " as " + sql + (enforced ? " not null" : "");
    } else if (column.kind() == ValueKind.TIME_WITH_OFFSET) {
      throw new InvalidSettingException(
          "Column %s of table %s holds times with an offset, for which SQL Server has no type. Exclude it from the scope."
              .formatted(column.name(), table.name()));
    }
    String start = name + " " + type(table, column);
    return column.generation().isIdentity()
        ? start + " identity" + sql + " not null"
        : start + defaultClause(column) + (column.nullable() ? " null" : " not null");
  }

  @Override
  protected String typeOf(ColumnType type, boolean indexed) {
    return NativeType.closestTo(type, indexed).sql();
  }

  @Override
  protected String defaultOf(Column column, Expression expression) {
    return Defaults.sql(column, expression);
  }

  @Override
  protected String action(String event, ForeignKey.Action action) {
    return action == ForeignKey.Action.RESTRICT ? "" : super.action(event, action);
  }

  @Override
  public String script(List<String> statements) {
    return statements.stream()
        .map(statement -> statement + "\nGO\n")
        .collect(joining("\n", "set quoted_identifier on\nGO\n\n", ""));
  }
}
