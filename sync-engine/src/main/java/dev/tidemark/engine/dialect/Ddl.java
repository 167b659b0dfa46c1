package dev.tidemark.engine.dialect;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.Expression;
import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.api.schema.Index;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jooq.Name;
import org.jooq.QueryPart;
import org.jooq.impl.DSL;

/** Writes the statements that create and drop tables and tracking objects. */
public abstract class Ddl {
  private static final Expression.Meaning NATIVE = Expression.Meaning.NATIVE;

  private final Syntax syntax;

  /** Creates the DDL of a syntax. */
  protected Ddl(Syntax syntax) {
    this.syntax = syntax;
  }

  /** Returns the name of one of Tidemark's tables: in its own schema, or under its own prefix. */
  public abstract TableName trackingTable(String name);

  /** Returns whether a table is Tidemark's own. */
  public abstract boolean isTracking(TableName table);

  /** Returns what must exist before any tracking table, such as their schema. */
  public abstract List<String> install();

  /**
   * Returns what undoes {@link #install}, once all tracking tables are dropped. If statements are
   * not {@link #isTransactional transactional}, it is one that drops the shared tables too, so that
   * no failure leaves some of them behind.
   */
  public abstract List<String> uninstall();

  /**
   * Returns the names under which the catalog shows a capture's triggers when all is well. The
   * engine starts the capture again whenever the table's columns, or those watched or ignored, have
   * changed.
   */
  public abstract Set<String> triggerNames(Capture capture);

  /**
   * Returns what creates a capture's triggers, in place of any that are there. The log exists. Once
   * the statements have committed, no write that they missed may still commit, and a TRUNCATE is
   * captured or refused.
   */
  public abstract List<String> startCapture(Capture capture);

  /** Returns what drops a capture's triggers, and all else but its log, as far as they exist. */
  public abstract List<String> stopCapture(Capture capture);

  /** Returns the SQL of a type that has no declaration, for a key or index column or not. */
  protected abstract String typeOf(ColumnType type, boolean indexed);

  /** Returns the SQL of a default that is not native. */
  protected abstract String defaultOf(Column column, Expression expression);

  /**
   * Returns what a capture's triggers depend on besides its columns. They are made again when it
   * changes.
   */
  public String captureRevision(Capture capture) {
    return "";
  }

  /** Returns whether statements here roll back with their transaction. */
  public boolean isTransactional() {
    return true;
  }

  /** Returns statements as a script for the database's own tools. */
  public String script(List<String> statements) {
    return statements.stream().map(statement -> statement + ";\n").collect(joining("\n"));
  }

  /** Returns what creates one of Tidemark's tables. A log has no primary key. */
  public List<String> createTrackingTable(TableSchema table) {
    return createTables(List.of(table));
  }

  /** Returns what drops one of Tidemark's tables. */
  public List<String> dropTrackingTable(TableName table) {
    return List.of(syntax.render("drop table {0}", syntax.name(table)));
  }

  /**
   * Returns what creates tables. The names of their indexes and constraints are unique in the
   * database; an empty one leaves the naming to it.
   */
  public List<String> createTables(List<TableSchema> tables) {
    List<String> statements = new ArrayList<>();
    tables.stream()
        .map(table -> table.name().schema())
        .filter(schema -> !schema.isEmpty() && !isTracking(new TableName(schema, "")))
        .distinct()
        .forEach(schema -> statements.addAll(createSchema(schema)));
    for (TableSchema table : tables) {
      statements.add(
          syntax.render("create table {0} (", syntax.name(table.name()))
              + elements(table).stream().collect(joining(",\n  ", "\n  ", "\n)")));
      table.indexes().stream()
          .filter(index -> !isInline(table, index))
          .forEach(index -> statements.add(createIndex(table, index)));
    }
    tables.forEach(table -> statements.addAll(addForeignKeys(table)));
    return statements;
  }

  /**
   * Returns what adds a column to a host's table or to a log. It is nullable or has a constant
   * default. The rows that are there get no other default, since their values are yet to be
   * fetched.
   */
  public List<String> addColumn(TableSchema table, Column column) {
    String alter = syntax.render("alter table {0} ", syntax.name(table.name()));
    Expression fallback = column.expression();
    if (fallback == null || fallback.meaning() == Expression.Meaning.CONSTANT) {
      return List.of(alter + "add " + columnDefinition(table, column));
    }
    return List.of(
        alter + "add " + columnDefinition(table, Column.of(column.name(), column.type(), true)),
        alter
            + syntax.render("alter column {0} set", DSL.name(column.name()))
            + defaultClause(column));
  }

  /** Returns what creates a schema unless it exists. */
  protected List<String> createSchema(String schema) {
    return List.of(syntax.render("create schema if not exists {0}", DSL.name(schema)));
  }

  /** Returns the columns and constraints that stand inside a table's definition. */
  protected List<String> elements(TableSchema table) {
    List<String> elements = new ArrayList<>();
    table.columns().forEach(column -> elements.add(columnDefinition(table, column)));
    if (!table.primaryKey().isEmpty()) {
      elements.add(syntax.render("primary key ({0})", Syntax.names(table.primaryKey())));
    }
    for (Index index : table.indexes()) {
      if (isInline(table, index)) {
        elements.add(
            constraint(index.name())
                + syntax.render("unique ({0})", Syntax.names(index.columns())));
      }
    }
    return elements;
  }

  /** Returns whether an index is created as a constraint inside its table's definition. */
  protected boolean isInline(TableSchema table, Index index) {
    return index.kind() == Index.Kind.UNIQUE_CONSTRAINT;
  }

  /** Returns a column's definition. */
  public String columnDefinition(TableSchema table, Column column) {
    String start = syntax.render(DSL.name(column.name())) + " " + type(table, column);
    Expression expression = column.expression();
    String value =
        switch (column.generation()) {
          case IDENTITY -> " generated by default as identity";
          case IDENTITY_ALWAYS -> " generated always as identity";
          case COMPUTED -> computed(requireNonNull(expression).sql());
          case NONE -> defaultClause(column);
        };
    return start + value + (column.nullable() ? "" : " not null");
  }

  /** Returns the clause that makes a column computed. */
  protected String computed(String formula) {
    return " generated always as (" + formula + ")";
  }

  /** Returns a column's default clause, with a space before it, or nothing. */
  protected final String defaultClause(Column column) {
    Expression expression = column.expression();
    if (expression == null || (expression.sql().isEmpty() && expression.meaning() == NATIVE)) {
      return "";
    }
    return " default "
        + (expression.sql().isEmpty() ? defaultOf(column, expression) : expression.sql());
  }

  /** Returns a column's type: as it was declared, if it comes from this product. */
  protected final String type(TableSchema table, Column column) {
    boolean indexed =
        table.primaryKey().contains(column.name())
            || table.indexes().stream().anyMatch(index -> index.columns().contains(column.name()))
            || table.foreignKeys().stream().anyMatch(key -> key.columns().contains(column.name()));
    return column.type().declaration().isEmpty()
        ? typeOf(column.type(), indexed)
        : column.type().declaration();
  }

  /** Returns what creates an index. */
  protected String createIndex(TableSchema table, Index index) {
    List<QueryPart> columns =
        index.columns().stream()
            .<QueryPart>map(column ->
                DSL.sql(index.descending().contains(column) ? "{0} desc" : "{0}", DSL.name(column)))
            .toList();
    return syntax.render(
            (index.kind() == Index.Kind.PLAIN ? "create" : "create unique")
                + " index {0} on {1} ({2})",
            indexName(table, index),
            syntax.name(table.name()),
            DSL.list(columns))
        + (index.filter().isEmpty() ? "" : " where " + index.filter());
  }

  /** Returns the name under which an index is created. */
  protected Name indexName(TableSchema table, Index index) {
    return DSL.name(index.name());
  }

  /** Returns what adds a table's foreign keys, once all tables exist. */
  protected List<String> addForeignKeys(TableSchema table) {
    String alter = syntax.render("alter table {0} add ", syntax.name(table.name()));
    return table.foreignKeys().stream().map(key -> alter + foreignKey(key)).toList();
  }

  /** Returns a foreign key's definition. */
  protected String foreignKey(ForeignKey key) {
    return constraint(key.name())
        + syntax.render(
            "foreign key ({0}) references {1} ({2})",
            Syntax.names(key.columns()),
            syntax.name(key.parent()),
            Syntax.names(key.parentColumns()))
        + action("delete", key.onDelete())
        + action("update", key.onUpdate());
  }

  /** Returns the clause of a referential action, with a space before it, or nothing. */
  protected String action(String event, ForeignKey.Action action) {
    return action == ForeignKey.Action.NO_ACTION
        ? ""
        : " on " + event + " " + action.sql().toLowerCase(Locale.ROOT);
  }

  /** Returns the syntax. */
  protected final Syntax syntax() {
    return syntax;
  }

  private String constraint(String name) {
    return name.isEmpty() ? "" : syntax.render("constraint {0} ", DSL.name(name));
  }
}
