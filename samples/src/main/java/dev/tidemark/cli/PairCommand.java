package dev.tidemark.cli;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.engine.SyncOrchestrator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that works on two databases. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class PairCommand extends BaseCommand {
  private static final String LOCAL_PASSWORD = "TIDEMARK_LOCAL_PASSWORD";
  private static final String REMOTE_PASSWORD = "TIDEMARK_REMOTE_PASSWORD";

  @Parameters(index = "0", paramLabel = "LOCAL-URL", description = "The JDBC URL of the member.")
  JdbcUrl localUrl;

  @Parameters(
      index = "1",
      paramLabel = "REMOTE-URL",
      description =
          "The JDBC URL of the hub, or the http or https URL that serves it. A token comes from "
              + HttpOptions.TOKEN
              + ".")
  Address remoteUrl;

  @Mixin ScopeOptions tables;
  @Mixin HttpOptions http;

  @Option(
      names = "--local-user",
      paramLabel = "NAME",
      order = 90,
      description = "The local user. The password comes from " + LOCAL_PASSWORD + ".")
  @Nullable String localUser;

  @Option(
      names = "--remote-user",
      paramLabel = "NAME",
      order = 91,
      description = "The remote user. The password comes from " + REMOTE_PASSWORD + ".")
  @Nullable String remoteUser;

  /** Does the work, and returns the exit code. */
  abstract int run(SyncOrchestrator pair, Scope scope);

  /** Returns whether a database file that does not exist is created, rather than reported. */
  abstract boolean createsFiles();

  @Override
  final int run() {
    Scope scope = tables.scope();
    // The remote side is the likelier to fail, and opening the local one may create a file.
    try (SyncProvider remote = openRemote();
        SyncProvider local = open(localUrl, localUser, LOCAL_PASSWORD)) {
      return run(
          SyncOrchestrator.between(local, remote).withCancellation(shell().cancellation()), scope);
    }
  }

  private SyncProvider openRemote() {
    return remoteUrl instanceof Address.Http endpoint
        ? http.open(endpoint, shell())
        : open((JdbcUrl) remoteUrl, remoteUser, REMOTE_PASSWORD);
  }

  private SyncProvider open(JdbcUrl url, @Nullable String user, String passwordVariable) {
    return (createsFiles() ? url : url.existing())
        .open(user, shell().environment().get(passwordVariable));
  }
}
