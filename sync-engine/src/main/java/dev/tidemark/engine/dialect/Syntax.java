package dev.tidemark.engine.dialect;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.TableName;
import java.util.Arrays;
import java.util.List;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.Name;
import org.jooq.QueryPart;
import org.jooq.SQLDialect;
import org.jooq.Select;
import org.jooq.impl.DSL;

/** Renders SQL through jOOQ. Statements are rendered once and then run through plain JDBC. */
public class Syntax {
  static {
    // jOOQ greets on its first use, and a library should not write to its host's log.
    System.getProperties().putIfAbsent("org.jooq.no-logo", "true");
    System.getProperties().putIfAbsent("org.jooq.no-tips", "true");
  }

  private final DSLContext jooq;

  /** Creates the syntax of one of jOOQ's dialects. */
  public Syntax(SQLDialect dialect) {
    this.jooq = DSL.using(dialect);
  }

  /** Returns the SQL of a statement or of a part of one. */
  public String render(QueryPart part) {
    return jooq.renderInlined(part);
  }

  /** Returns a plain SQL template with {@code {0}}, {@code {1}} and so on filled in. */
  public final String render(String template, QueryPart... parts) {
    // jOOQ would fill a ? with one of the parts, and here it stands for a JDBC parameter.
    QueryPart[] all = Arrays.copyOf(parts, parts.length + 1);
    all[parts.length] = DSL.raw("?");
    return render(DSL.sql(template.replace("?", "{" + parts.length + "}"), all));
  }

  /** Returns a table's qualified name. */
  public Name name(TableName table) {
    return table.schema().isEmpty()
        ? DSL.name(table.name())
        : DSL.name(table.schema(), table.name());
  }

  /** Returns a table, to select from or write to. */
  public final org.jooq.Table<?> table(TableName table) {
    return DSL.table(name(table));
  }

  /** Returns an unqualified column. */
  public static Field<Object> field(String column) {
    return DSL.field(DSL.name(column));
  }

  /** Returns a column of an aliased table. */
  public static Field<Object> field(String alias, String column) {
    return DSL.field(DSL.name(alias, column));
  }

  /** Returns names as a list with commas. */
  public static QueryPart names(List<String> names) {
    return DSL.list(names.stream().map(DSL::name).toList());
  }

  /** Returns a query that stops after some rows. */
  public String limit(Select<?> query, int rows) {
    return render(query) + " limit " + rows;
  }

  /** Returns whether an update can end in {@code returning} and a list of expressions. */
  public boolean hasReturning() {
    return false;
  }

  /** Returns a condition that tells apart keys which the collation takes as equal. */
  public Condition identical(Column column, Field<Object> one, Field<Object> other) {
    return DSL.noCondition();
  }
}
