package dev.tidemark.postgresql;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.Syntax;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;

/** PostgreSQL's spelling. */
final class PostgresSyntax extends Syntax {
  static final PostgresSyntax SQL = new PostgresSyntax();

  private PostgresSyntax() {
    super(SQLDialect.POSTGRES);
  }

  /** Returns a table's name as {@code regclass} reads it. */
  String quoted(TableName table) {
    return render(name(table));
  }

  /** Returns text as a literal, whatever quotes and backslashes it holds. */
  static String dollarQuoted(String text) {
    String tag = "$q";
    while (text.contains(tag)) {
      tag += "q";
    }
    return tag + "$" + text + tag + "$";
  }

  /** Returns a statement that runs some PL/pgSQL. */
  static String block(String body) {
    return "do " + dollarQuoted("\n" + body);
  }

  @Override
  public boolean hasReturning() {
    return true;
  }

  @Override
  public Condition identical(Column column, Field<Object> one, Field<Object> other) {
    return mayIgnoreCase(column) ? bytewise(one).eq(bytewise(other)) : DSL.noCondition();
  }

  /** Text may be {@code citext}, or have a collation that is not deterministic. */
  static boolean mayIgnoreCase(Column column) {
    return column.kind() == ValueKind.TEXT || column.kind() == ValueKind.CHAR;
  }

  static Field<Object> bytewise(Field<Object> text) {
    return DSL.field("({0}::text collate \"C\")", text);
  }
}
