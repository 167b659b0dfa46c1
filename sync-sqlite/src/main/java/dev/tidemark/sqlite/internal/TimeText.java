package dev.tidemark.sqlite.internal;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a date or time in ISO 8601 text, with a space or a T between them.
 *
 * @param offset null if the text gives none
 */
record TimeText(@Nullable LocalDate date, @Nullable LocalTime time, @Nullable ZoneOffset offset) {
  private static final TimeText UNREADABLE = new TimeText(null, null, null);
  private static final int NANO_DIGITS = 9;
  private static final int SECONDS_END = "00:00:00".length();
  private static final String USUAL = "0000-00-00 00:00:00.000000000";
  private static final int DATE_END = USUAL.indexOf(' ');
  private static final int FRACTION = USUAL.indexOf('.') + 1;
  private static final Pattern TEXT =
      Pattern.compile(
          "(?:(\\d{4}|[+-]\\d{4,9})-(\\d\\d)-(\\d\\d)(?:$|[ T]))?"
              + "(?:(\\d\\d):(\\d\\d)(?::(\\d\\d)(?:\\.(\\d{1,9}))?)?"
              + " ?(Z|[+-]\\d\\d(?::?\\d\\d){0,2})?)?");
  private static final Pattern OFFSET_AT_END = Pattern.compile("[+-](0\\d|1[0-7]):[0-5]\\d$");

  /** Reads text. All parts are null if it is no date or time. */
  static TimeText parse(String text) {
    try {
      return isUsual(text) ? parseUsual(text) : parseAny(text);
    } catch (DateTimeException e) {
      return UNREADABLE;
    }
  }

  // The pattern would take a third of the time that reading a row does.
  private static boolean isUsual(String text) {
    int length = text.length();
    if (length != DATE_END
        && length != FRACTION - 1
        && (length <= FRACTION || length > USUAL.length())) {
      return false;
    }
    for (int i = 0; i < length; i++) {
      char found = text.charAt(i);
      if (USUAL.charAt(i) == '0' ? (found < '0' || found > '9') : found != USUAL.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  private static TimeText parseUsual(String text) {
    return new TimeText(
        LocalDate.of(digits(text, 0, 4), digits(text, 5, 2), digits(text, 8, 2)),
        text.length() == DATE_END
            ? null
            : LocalTime.of(
                digits(text, 11, 2),
                digits(text, 14, 2),
                digits(text, 17, 2),
                digits(text, FRACTION, NANO_DIGITS)),
        null);
  }

  /** Reads so many digits, with zeros for those past the end. */
  private static int digits(String text, int start, int count) {
    int number = 0;
    for (int i = start; i < start + count; i++) {
      number = 10 * number + (i < text.length() ? text.charAt(i) - '0' : 0);
    }
    return number;
  }

  private static TimeText parseAny(String text) {
    Matcher parts = TEXT.matcher(text);
    if (!parts.matches()) {
      return UNREADABLE;
    }
    return new TimeText(
        parts.group(1) == null
            ? null
            : LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3)),
        parts.group(4) == null
            ? null
            : LocalTime.of(number(parts, 4), number(parts, 5), number(parts, 6), nanos(parts)),
        parts.group(8) == null ? null : ZoneOffset.of(parts.group(8)));
  }

  private static int number(Matcher parts, int group) {
    return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
  }

  private static int nanos(Matcher parts) {
    return digits(requireNonNullElse(parts.group(7), ""), 0, NANO_DIGITS);
  }

  /** Returns the date and time, with midnight for a date alone. */
  @Nullable LocalDateTime dateTime() {
    return date == null ? null : date.atTime(requireNonNullElse(time, LocalTime.MIDNIGHT));
  }

  boolean isUtcOrLocal() {
    return offset == null || offset.equals(ZoneOffset.UTC);
  }

  /** Returns the offset, other than UTC, in which a stored value ends. */
  static Set<ZoneOffset> offsetAtEnd(Object stored) {
    Matcher end = OFFSET_AT_END.matcher(stored instanceof String text ? text : "");
    return end.find() && !end.group().equals("+00:00")
        ? Set.of(ZoneOffset.of(end.group()))
        : Set.of();
  }

  /** Writes seconds always, and 0, 3, 6 or 9 digits of them: such text sorts as the times do. */
  static String of(LocalTime time) {
    String text = time.toString();
    return text.length() < SECONDS_END ? text + ":00" : text;
  }

  static String of(LocalDateTime time) {
    return time.toLocalDate() + " " + of(time.toLocalTime());
  }

  static String of(ZoneOffset offset) {
    return offset.equals(ZoneOffset.UTC) ? "+00:00" : offset.getId();
  }

  /** Returns the ways in which SQLite, Java, .NET, Python, Go and JavaScript spell a time. */
  static List<String> spellings(LocalTime time) {
    String seconds = of(time).substring(0, SECONDS_END);
    String fraction =
        Integer.toString(1_000_000_000 + time.get(ChronoField.NANO_OF_SECOND)).substring(1);
    int needed = NANO_DIGITS;
    while (needed > 0 && fraction.charAt(needed - 1) == '0') {
      needed--;
    }
    Set<String> spellings = new LinkedHashSet<>(List.of(of(time), time.toString()));
    for (int digits : new int[] {1, 3, 6, 7, NANO_DIGITS}) {
      spellings.add(seconds + "." + fraction.substring(0, Math.max(digits, needed)));
    }
    return List.copyOf(spellings);
  }

  /** Returns the spellings of a date and time, with each of some endings. */
  static List<Object> spellings(LocalDateTime time, List<String> endings) {
    String date = time.toLocalDate().toString();
    List<Object> spellings = new ArrayList<>();
    for (String clock : spellings(time.toLocalTime())) {
      for (String ending : endings) {
        spellings.add(date + " " + clock + ending);
        spellings.add(date + "T" + clock + ending);
      }
    }
    if (endings.contains("") && time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      spellings.add(date);
    }
    return spellings;
  }
}
