package dev.tidemark.h2;

import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.ValueKind;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;

/** H2's types in the shared model, and back. */
final class H2Types {
  static final Pattern ARRAY = Pattern.compile(" ARRAY(\\[\\d+])?$");

  private static final int LONGEST = 1_000_000_000;
  private static final int MOST_DIGITS = 100_000;
  private static final Pattern NOT_PLAIN_TEXT =
      Pattern.compile("^(BINARY|JAVA_OBJECT|JSON|ROW)| ARRAY.* ARRAY");

  private H2Types() {}

  static ColumnType read(
      String name, String declaration, long length, int precision, int scale, int fraction) {
    int size = length >= LONGEST ? 0 : (int) length;
    ColumnType type =
        switch (name.toUpperCase(Locale.ROOT)) {
          case "BOOLEAN" -> ColumnType.of(ValueKind.BOOLEAN);
          case "TINYINT", "SMALLINT", "INTEGER", "BIGINT" ->
              ColumnType.of(ValueKind.INTEGER, precision, 0);
          case "NUMERIC" -> ColumnType.of(ValueKind.DECIMAL, precision, scale);
          case "DECFLOAT" -> ColumnType.of(ValueKind.DECIMAL);
          case "REAL" -> ColumnType.of(ValueKind.REAL);
          case "DOUBLE PRECISION" -> ColumnType.of(ValueKind.DOUBLE);
          case "CHARACTER" -> ColumnType.of(ValueKind.CHAR, size, 0);
          case "CHARACTER VARYING", "VARCHAR_IGNORECASE", "CHARACTER LARGE OBJECT" ->
              ColumnType.of(ValueKind.TEXT, size, 0);
          case "BINARY", "BINARY VARYING", "BINARY LARGE OBJECT", "JAVA_OBJECT" ->
              ColumnType.of(ValueKind.BINARY, size, 0);
          case "DATE" -> ColumnType.of(ValueKind.DATE);
          case "TIME" -> ColumnType.of(ValueKind.TIME, 0, fraction);
          case "TIME WITH TIME ZONE" -> ColumnType.of(ValueKind.TIME_WITH_OFFSET, 0, fraction);
          case "TIMESTAMP" -> ColumnType.of(ValueKind.TIMESTAMP, 0, fraction);
          case "TIMESTAMP WITH TIME ZONE" ->
              ColumnType.of(ValueKind.TIMESTAMP_WITH_OFFSET, 0, fraction);
          case "UUID" -> ColumnType.of(ValueKind.UUID);
          case "JSON" -> ColumnType.of(ValueKind.JSON);
          case "ENUM", "INTERVAL", "GEOMETRY" -> ColumnType.of(ValueKind.OTHER);
          case "ARRAY" ->
              ColumnType.of(
                  NOT_PLAIN_TEXT.matcher(declaration).find()
                      ? ValueKind.UNSUPPORTED
                      : ValueKind.OTHER);
          default -> ColumnType.of(ValueKind.UNSUPPORTED);
        };
    return new ColumnType(type.kind(), type.size(), type.scale(), declaration);
  }

  /** Returns a type that holds a column's values however it is widened, or gains labels. */
  static ColumnType widest(ColumnType type) {
    String declaration = type.declaration().toUpperCase(Locale.ROOT);
    if (declaration.startsWith("VARCHAR_IGNORECASE")) {
      return new ColumnType(type.kind(), 0, 0, "VARCHAR_IGNORECASE");
    } else if (declaration.startsWith("ENUM")) {
      return ColumnType.of(ValueKind.TEXT);
    }
    boolean hasLimit =
        type.kind().hasFraction()
            || type.kind() == ValueKind.DECIMAL
            || (type.size() > 0 && !declaration.contains("OBJECT"));
    return hasLimit ? ColumnType.of(type.kind(), 0, 9) : type;
  }

  static String declare(ColumnType type) {
    String size = type.size() == 0 ? "" : "(" + type.size() + ")";
    String fraction = "(" + type.scale() + ")";
    return switch (type.kind()) {
      case BOOLEAN -> "boolean";
      case INTEGER ->
          type.size() == 0 || type.size() > 32
              ? "bigint"
              : type.size() > 16 ? "integer" : type.size() > 8 ? "smallint" : "tinyint";
      case DECIMAL ->
          type.size() == 0 || type.size() > MOST_DIGITS || type.scale() < 0
              ? "decfloat"
              : "numeric(" + type.size() + ", " + type.scale() + ")";
      case REAL -> "real";
      case DOUBLE -> "double precision";
      case CHAR -> type.size() == 0 ? "varchar" : "char" + size;
      case TEXT -> "varchar" + size;
      case XML, OTHER -> "varchar";
      case BINARY, ROW_VERSION, UNSUPPORTED -> "varbinary" + size;
      case DATE -> "date";
      case TIME -> "time" + fraction;
      case TIME_WITH_OFFSET -> "time" + fraction + " with time zone";
      case TIMESTAMP -> "timestamp" + fraction;
      case TIMESTAMP_WITH_OFFSET, INSTANT -> "timestamp" + fraction + " with time zone";
      case UUID -> "uuid";
      case JSON -> "json";
    };
  }
}
