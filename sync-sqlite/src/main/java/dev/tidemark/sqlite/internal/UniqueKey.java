package dev.tidemark.sqlite.internal;

import static dev.tidemark.sqlite.internal.SqliteSyntax.quoted;
import static java.util.stream.Collectors.joining;

import dev.tidemark.api.schema.Expression;
import dev.tidemark.api.schema.TableSchema;
import java.util.List;
import java.util.stream.Stream;

/**
 * A primary key, rowid or unique index, as SQLite enforces it.
 *
 * @param filter the condition of a partial index, or empty
 */
record UniqueKey(List<Term> terms, String filter) {

  static UniqueKey of(List<String> columns, String filter) {
    return new UniqueKey(columns.stream().map(name -> new Term(name, "", "")).toList(), filter);
  }

  /** Returns the columns whose change can make a row collide. */
  Stream<String> columnsIn(TableSchema table) {
    return Stream.concat(
        mentioned(filter, table),
        terms.stream()
            .flatMap(term ->
                term.expression().isEmpty()
                    ? Stream.of(term.column())
                    : mentioned(term.expression(), table)));
  }

  /** Returns, for a trigger, the condition that a row of the table may collide with the new one. */
  String collision(TableSchema table) {
    return terms.stream().map(term -> term.equalToNew(table)).collect(joining(" and "))
        + (filter.isEmpty() ? "" : " and (" + filter + ")");
  }

  private static Stream<String> mentioned(String sql, TableSchema table) {
    return table.columnNames().stream().filter(SqlText.of(sql)::mentions);
  }

  /** A column or an expression, with the collation that the index compares it by, if known. */
  record Term(String column, String expression, String collation) {

    private String equalToNew(TableSchema table) {
      String collate = collation.isEmpty() ? "" : " collate " + quoted(collation);
      if (expression.isEmpty()) {
        return quoted(column) + " = " + newValue(column, table) + collate;
      }
      String newRow =
          Stream.concat(
                  mentioned(expression, table).map(c -> newValue(c, table) + " as " + quoted(c)),
                  Stream.of("null"))
              .collect(joining(", "));
      return "(%1$s) = (select %1$s from (select %2$s))%3$s".formatted(expression, newRow, collate);
    }

    // A REPLACE puts the default in place of a NULL only after the BEFORE triggers have run.
    private static String newValue(String name, TableSchema table) {
      String value = "new." + quoted(name);
      if (table.positionOf(name) < 0 || table.column(name).nullable()) {
        return value;
      }
      Expression fallback = table.column(name).expression();
      return fallback != null && fallback.meaning() == Expression.Meaning.CONSTANT
          ? "coalesce(" + value + ", " + fallback.sql() + ")"
          : value;
    }
  }
}
