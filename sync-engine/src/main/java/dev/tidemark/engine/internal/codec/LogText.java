package dev.tidemark.engine.internal.codec;

import org.jspecify.annotations.Nullable;

/** Keeps a user's text from starting a line of its own in a log. */
public final class LogText {
  private LogText() {}

  public static String of(@Nullable Object text) {
    return String.valueOf(text).replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?");
  }
}
