package dev.tidemark.cli;

import java.util.logging.LogManager;

/** Keeps libraries off the terminal. It must run before the first logger is made. */
final class Logging {
  private static final String PREFIX = "org.slf4j.simpleLogger.";

  private Logging() {}

  static void configure(boolean verbose) {
    // The PostgreSQL driver logs a malformed URL whole, password included.
    LogManager.getLogManager().reset();
    System.setProperty(PREFIX + "defaultLogLevel", "off");
    System.setProperty(PREFIX + "log.dev.tidemark", verbose ? "debug" : "off");
    // A server says which new tables and columns it holds back.
    System.setProperty(PREFIX + "log.dev.tidemark.http", verbose ? "debug" : "warn");
    System.setProperty(PREFIX + "showThreadName", "false");
  }
}
