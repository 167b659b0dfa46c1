package dev.tidemark.http;

import dev.tidemark.api.InvalidSettingException;
import java.util.regex.Pattern;

/** The rule for bearer tokens, which both ends apply. */
final class Tokens {
  private static final Pattern PRINTABLE = Pattern.compile("\\p{Graph}+");

  private Tokens() {}

  static String checked(String token) {
    InvalidSettingException.check(
        PRINTABLE.matcher(token).matches(),
        "A bearer token must be printable ASCII, not empty, and without spaces or line ends.");
    return token;
  }
}
