package dev.tidemark.cli;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.TreeMap;

/** The library's errors name Java methods. This adds what stands for them on the command line. */
final class Remedies {
  private static final Map<String, String> COMMANDS =
      new TreeMap<>(
          Map.of(
              "restoreTracking", "'tidemark restore-tracking'",
              "afterRestore", "'tidemark after-restore'",
              "publishSchema", "'tidemark serve --publish'",
              "allowPlainText", "--plain-text",
              "SSL context", "--trust",
              "bearerToken", HttpOptions.TOKEN,
              "withParameter", "a value in --where, or in the server's --callers"));

  private Remedies() {}

  static String asCommands(String message) {
    return COMMANDS.entrySet().stream()
        .filter(entry -> message.contains(entry.getKey()))
        .map(entry -> " For " + entry.getKey() + ", use " + entry.getValue() + ".")
        .collect(joining("", message, ""));
  }
}
