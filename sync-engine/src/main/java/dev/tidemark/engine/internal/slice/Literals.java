package dev.tidemark.engine.internal.slice;

import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.value.MisfitException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.format.DateTimeParseException;

/** Reads a filter's values where they come as text, as from a command line or a token. */
final class Literals {
  private Literals() {}

  /** Returns what the text means beside a column of this kind. Times are in ISO 8601. */
  static Object read(String text, ValueKind kind) throws MisfitException {
    try {
      return switch (kind) {
        case BOOLEAN -> truth(text);
        case INTEGER, DECIMAL, REAL, DOUBLE -> new BigDecimal(text);
        case DATE -> LocalDate.parse(text);
        case TIME -> LocalTime.parse(text);
        case TIME_WITH_OFFSET -> OffsetTime.parse(text);
        case TIMESTAMP ->
            text.contains(":") ? LocalDateTime.parse(withT(text)) : LocalDate.parse(text);
        case TIMESTAMP_WITH_OFFSET, INSTANT -> OffsetDateTime.parse(withT(text));
        default -> text;
      };
    } catch (NumberFormatException | DateTimeParseException _) {
      throw new MisfitException("is text that spells no such value");
    }
  }

  private static Object truth(String text) {
    return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")
        ? Boolean.valueOf(text)
        : new BigDecimal(text);
  }

  // SQL has a space there.
  private static String withT(String timestamp) {
    return timestamp.replace(' ', 'T');
  }
}
