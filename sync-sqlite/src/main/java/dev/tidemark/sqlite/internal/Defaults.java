package dev.tidemark.sqlite.internal;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.Expression;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.value.Conversions;
import dev.tidemark.engine.value.MisfitException;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Columns' defaults, both ways. */
final class Defaults {
  private static final String RANDOM_UUID =
      "lower(hex(randomblob(4)) || '-' || hex(randomblob(2)) || '-4' ||"
          + " substr(hex(randomblob(2)), 2) || '-' || substr('89ab', 1 + (random() & 3), 1) ||"
          + " substr(hex(randomblob(2)), 2) || '-' || hex(randomblob(6)))";
  private static final Pattern NOW =
      Pattern.compile(
          "(?i)current_(date|time|timestamp)"
              + "|(date|time|datetime|strftime)\\(('[^']*',\\s*)?'now'(,\\s*'localtime')?\\)");
  private static final Pattern STRING = Pattern.compile("(?:'[^']*+')++");
  private static final Pattern BYTES = Pattern.compile("[xX]'((?:\\p{XDigit}{2})*+)'");
  private static final Pattern BARE_WORD = Pattern.compile("\\w+|\"[^\"]*\"");

  private Defaults() {}

  /** Reads a default as the catalog gives it, without its parentheses. */
  static @Nullable Expression parse(Column column, @Nullable String sql) {
    if (sql == null || sql.equalsIgnoreCase("null")) {
      return null;
    }
    // A bare word is taken as text, which it would not be in parentheses.
    String clause = BARE_WORD.matcher(sql).matches() ? sql : "(" + sql + ")";
    boolean isTime = column.kind().hasFraction() || column.kind() == ValueKind.DATE;
    if (isTime && NOW.matcher(sql).matches()) {
      return new Expression(clause, Expression.Meaning.NOW, null);
    } else if (sql.equals(RANDOM_UUID)) {
      return new Expression(clause, Expression.Meaning.RANDOM_UUID, null);
    }
    Object constant = constant(column, sql);
    return new Expression(
        clause,
        constant == null ? Expression.Meaning.NATIVE : Expression.Meaning.CONSTANT,
        constant);
  }

  private static @Nullable Object constant(Column column, String sql) {
    Object literal = literal(sql);
    if (literal == null) {
      return null;
    }
    Object stored = TypeNames.affinity(column.type()).apply(literal);
    try {
      return Conversions.fit(new SqliteMapping(column, false).valueOf(stored), column.type());
    } catch (MisfitException e) {
      return null;
    }
  }

  private static @Nullable Object literal(String sql) {
    Matcher bytes = BYTES.matcher(sql);
    if (STRING.matcher(sql).matches()) {
      return sql.substring(1, sql.length() - 1).replace("''", "'");
    } else if (bytes.matches()) {
      return HexFormat.of().parseHex(bytes.group(1));
    } else if (sql.equalsIgnoreCase("true") || sql.equalsIgnoreCase("false")) {
      return sql.equalsIgnoreCase("true") ? 1L : 0L;
    }
    return Affinity.NUMERIC.apply(sql) instanceof Number number ? number : null;
  }

  /** Returns the SQL of a default from another product. */
  static String of(Column column, Expression expression) {
    return switch (expression.meaning()) {
      case CONSTANT -> constantOf(column, expression.constant());
      case NOW -> "(" + now(column) + ")";
      case RANDOM_UUID -> "(" + RANDOM_UUID + ")";
      case NATIVE -> expression.sql();
    };
  }

  private static String constantOf(Column column, @Nullable Object value) {
    Object stored = value == null ? null : new SqliteMapping(column, false).stored(value);
    if (stored instanceof Double real) {
      return real.isNaN() ? "null" : real.toString().replace("Infinity", "9e999");
    }
    return stored == null ? "null" : SqliteSyntax.literal(stored);
  }

  private static String now(Column column) {
    String clock = column.type().scale() < 3 ? "%H:%M:%S" : "%H:%M:%f";
    return switch (column.kind()) {
      case DATE -> "date('now', 'localtime')";
      case TIME -> "strftime('" + clock + "', 'now', 'localtime')";
      case TIME_WITH_OFFSET -> "strftime('" + clock + "+00:00', 'now')";
      case TIMESTAMP -> "strftime('%Y-%m-%d " + clock + "', 'now', 'localtime')";
      default -> "strftime('%Y-%m-%d " + clock + "+00:00', 'now')";
    };
  }
}
