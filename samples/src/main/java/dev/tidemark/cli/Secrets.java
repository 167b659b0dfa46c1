package dev.tidemark.cli;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The passwords and tokens of one run. Drivers and the argument parser quote what they were given.
 */
final class Secrets {
  private static final Pattern IN_ARGUMENT =
      Pattern.compile(
          "(?i)(?:password|pwd|secret|token)=(\\{(?:[^}]|}})*}|[^;]+)|://[^/:;]*:([^;]+)@");

  private final List<String> values = new ArrayList<>();

  Secrets(Map<String, String> environment, List<String> arguments) {
    environment.forEach((name, value) -> {
      if (name.startsWith("TIDEMARK_") && (name.endsWith("PASSWORD") || name.endsWith("TOKEN"))) {
        values.add(value);
      }
    });
    for (int i = 0; i < arguments.size(); i++) {
      addFrom(arguments.get(i));
      // There is no such option, but people try it, and the parser would repeat what follows.
      if (i > 0 && arguments.get(i - 1).matches("-p|--[a-z-]*(password|token)")) {
        values.add(arguments.get(i));
      }
    }
    values.removeIf(String::isEmpty);
    values.sort(Comparator.comparingInt(String::length).reversed());
  }

  private void addFrom(String argument) {
    for (Matcher match = IN_ARGUMENT.matcher(argument); match.find(); ) {
      String secret = requireNonNullElse(match.group(1), match.group(2));
      values.add(secret);
      // An ampersand ends the password in some URLs, and is part of it in others.
      values.add(secret.replaceFirst("&.*", ""));
    }
  }

  /** Hides whole words only, or a password such as "sa" would show itself in "me***ge". */
  String hide(String text) {
    for (String value : values) {
      text = text.replaceAll("(?<!\\p{Alnum})" + Pattern.quote(value) + "(?!\\p{Alnum})", "***");
    }
    return text;
  }
}
