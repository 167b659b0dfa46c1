package dev.tidemark.benchmarks.workload;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** What a workload's figure counts. */
public enum Unit {
  SECONDS,
  BYTES,
  PERCENT,
  ROUND_TRIPS;

  /** Returns a figure to three digits, with its unit. */
  public String format(double value) {
    return switch (this) {
      case SECONDS -> value < 1 ? rounded(value * 1000) + " ms" : rounded(value) + " s";
      case BYTES -> String.format(Locale.ROOT, "%.1f B", value);
      case ROUND_TRIPS -> Math.round(value) + " trips";
      case PERCENT -> rounded(value) + " %";
    };
  }

  /** Returns a number to three digits. */
  public static String rounded(double value) {
    return BigDecimal.valueOf(value).round(new MathContext(3)).toPlainString();
  }
}
