package dev.tidemark.sqlserver;

import static dev.tidemark.sqlserver.SqlServerSyntax.TSQL;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.Expression;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.value.Conversions;
import dev.tidemark.engine.value.MisfitException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeParseException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and writes the column defaults that all products share. */
final class Defaults {
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");
  private static final Pattern TEXT = Pattern.compile("N?'((?:[^']|'')*+)'");
  private static final Pattern OWN_OBJECT =
      Pattern.compile("(?i)next value for|\\.(\\[[^]]+]|\\w+)\\(");
  private static final Pattern CAST_NUMBER =
      Pattern.compile("CAST\\('(.*)' AS (?:int|bigint|numeric)\\)");
  private static final Set<String> NOW =
      Set.of("getdate()", "sysdatetime()", "sysdatetimeoffset()", "current_timestamp");
  private static final Set<String> RANDOM = Set.of("newid()", "newsequentialid()");

  private Defaults() {}

  /** Returns what a default means, from its definition in the catalog. */
  static Expression parse(String definition, ColumnType type) {
    String bare = definition;
    while (bare.startsWith("(") && bare.endsWith(")")) {
      bare = bare.substring(1, bare.length() - 1);
    }
    String function = bare.toLowerCase(Locale.ROOT);
    if (NOW.contains(function) && (type.kind().hasFraction() || type.kind() == ValueKind.DATE)) {
      return new Expression(definition, Expression.Meaning.NOW, null);
    } else if (RANDOM.contains(function) && type.kind() == ValueKind.UUID) {
      return new Expression(definition, Expression.Meaning.RANDOM_UUID, null);
    }
    Object constant = constant(bare, type);
    return new Expression(
        constant == null ? repeatable(definition) : definition,
        constant == null ? Expression.Meaning.NATIVE : Expression.Meaning.CONSTANT,
        constant);
  }

  /** Returns an expression, or nothing if it needs a sequence or a function of its database. */
  static String repeatable(String definition) {
    return OWN_OBJECT.matcher(definition).find() ? "" : definition;
  }

  private static @Nullable Object constant(String sql, ColumnType type) {
    Matcher quoted = TEXT.matcher(sql);
    String text = quoted.matches() ? quoted.group(1).replace("''", "'") : null;
    Matcher cast = CAST_NUMBER.matcher(sql);
    String number = cast.matches() ? cast.group(1) : text == null ? sql : text;
    try {
      return switch (type.kind()) {
        case CHAR, TEXT, UUID -> text == null ? null : Conversions.fit(text, type);
        case REAL -> NUMBER.matcher(number).matches() ? Float.valueOf(number) : null;
        case DOUBLE -> NUMBER.matcher(number).matches() ? Double.valueOf(number) : null;
        case BOOLEAN, INTEGER, DECIMAL ->
            NUMBER.matcher(number).matches() ? Conversions.fit(new BigDecimal(number), type) : null;
        case DATE -> text == null ? null : LocalDate.parse(text);
        case TIME -> text == null ? null : LocalTime.parse(text);
        case TIMESTAMP -> text == null ? null : LocalDateTime.parse(text.replace(' ', 'T'));
        default -> null;
      };
    } catch (MisfitException | DateTimeParseException e) {
      return null; // The server converts it by rules of its own, so it is native.
    }
  }

  /** Returns the T-SQL of another product's default. */
  static String sql(Column column, Expression expression) {
    return switch (expression.meaning()) {
      case NOW ->
          column.kind() == ValueKind.INSTANT || column.kind() == ValueKind.TIMESTAMP_WITH_OFFSET
              ? "sysdatetimeoffset()"
              : "sysdatetime()";
      case RANDOM_UUID -> column.kind() == ValueKind.UUID ? "newid()" : "lower(newid())";
      case CONSTANT -> literal(Carrier.carried(expression.constant()));
      case NATIVE -> expression.sql();
    };
  }

  private static String literal(@Nullable Object value) {
    return switch (value) {
      case String text -> TSQL.render(SqlServerSyntax.literal(text));
      case Boolean flag -> flag ? "1" : "0";
      case BigDecimal number -> number.toPlainString();
      case byte[] bytes -> "0x" + HexFormat.of().formatHex(bytes);
      case null, default -> String.valueOf(value);
    };
  }
}
