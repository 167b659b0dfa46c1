package dev.tidemark.cli;

import dev.tidemark.api.Retention;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The options that say what a cleanup keeps. */
final class RetentionOptions {
  @Option(
      names = "--retention",
      paramLabel = "TIME",
      order = 40,
      description = "Remember deletes for this long, such as 12h or 90d. Default: 45d.")
  Duration period = Retention.DEFAULT.period();

  @Option(
      names = "--keep-unread",
      order = 41,
      description = "Also keep older deletes until every member has read them or is retired.")
  boolean keepsUnread;

  Retention retention() {
    return new Retention(period, keepsUnread);
  }
}
