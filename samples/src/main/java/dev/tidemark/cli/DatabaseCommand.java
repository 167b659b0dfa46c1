package dev.tidemark.cli;

import dev.tidemark.api.SyncProvider;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that works on one database. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class DatabaseCommand extends BaseCommand {
  static final String PASSWORD = "TIDEMARK_PASSWORD";

  @Parameters(index = "0", paramLabel = "URL", description = "The database's JDBC URL.")
  JdbcUrl url;

  @Option(
      names = {"-u", "--user"},
      paramLabel = "NAME",
      order = 90,
      description = "The user. The password comes from " + PASSWORD + ".")
  @Nullable String user;

  /** Does the work, and returns the exit code. */
  abstract int run(SyncProvider database);

  /** Returns whether a database file that does not exist is created, rather than reported. */
  boolean createsFile() {
    return false;
  }

  @Override
  final int run() {
    try (SyncProvider database =
        (createsFile() ? url : url.existing()).open(user, shell().environment().get(PASSWORD))) {
      return run(database);
    }
  }
}
