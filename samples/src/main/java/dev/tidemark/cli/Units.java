package dev.tidemark.cli;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Durations and sizes as people write them. */
final class Units {
  private static final Pattern QUANTITY = Pattern.compile("(\\d{1,9}) ?([a-z]*)");
  private static final Map<String, Long> MILLISECONDS =
      Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
  private static final Map<String, Long> BYTES =
      Map.of(
          "", 1L, "b", 1L, "k", 1L << 10, "kb", 1L << 10, "kib", 1L << 10, "m", 1L << 20, "mb",
          1L << 20, "mib", 1L << 20);

  private Units() {}

  static Duration duration(String text) {
    return Duration.ofMillis(
        parse(text, MILLISECONDS, "a duration such as 500ms, 30s, 5m, 2h or 45d"));
  }

  static String size(long bytes) {
    int power = Math.min(3, (63 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10);
    return power == 0
        ? bytes + " B"
        : String.format(
            Locale.ROOT, "%.1f %sB", bytes / Math.pow(1024, power), "KMG".charAt(power - 1));
  }

  private static long parse(String text, Map<String, Long> units, String expected) {
    Matcher quantity = QUANTITY.matcher(text.toLowerCase(Locale.ROOT));
    Long unit = quantity.matches() ? units.get(quantity.group(2)) : null;
    if (unit == null) {
      throw new TypeConversionException("'" + text + "' is not " + expected);
    }
    return Long.parseLong(quantity.group(1)) * unit;
  }

  static final class Bytes implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      return parse(text, BYTES, "a size such as 65536, 512KB or 8MB");
    }
  }
}
