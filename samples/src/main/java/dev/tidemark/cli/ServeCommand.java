package dev.tidemark.cli;

import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncException;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.http.Authenticator;
import dev.tidemark.http.SyncEndpoint;
import dev.tidemark.http.SyncServer;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = {
      "Serve a hub over HTTP until stopped.",
      "Members give its URL to 'sync' or 'agent' in place of a JDBC URL. They need the token in "
          + HttpOptions.TOKEN
          + ", or one from --callers. It cleans up the hub daily."
    },
    footer = {
      "%nExample:",
      "  export TIDEMARK_TOKEN=$(openssl rand -hex 16)",
      "  tidemark serve jdbc:h2:./hub &",
      "  tidemark agent jdbc:sqlite:till.db http://127.0.0.1:8585"
    })
final class ServeCommand extends DatabaseCommand {
  @Mixin ScopeOptions tables = new ScopeOptions();
  @Mixin ListenOptions listen = new ListenOptions();
  @Mixin RetentionOptions keep = new RetentionOptions();

  @Option(
      names = {"-d", "--direction"},
      paramLabel = "WAY",
      order = 10,
      description = "What members may do: both (default), upload or download.")
  SyncDirection direction = SyncDirection.BOTH;

  @Option(
      names = {"-c", "--on-conflict"},
      paramLabel = "POLICY",
      order = 11,
      description = "remote-wins (the hub, by default), local-wins or last-writer-wins.")
  SyncOptions.Policy policy = SyncOptions.Policy.REMOTE_WINS;

  @Option(
      names = "--publish",
      order = 12,
      description = "Also serve the tables and columns added since the scope was first served.")
  boolean publish;

  @Option(
      names = "--snapshot",
      paramLabel = "FOLDER",
      order = 13,
      description =
          "Let members fetch the snapshot in this folder, if it holds no more than they are served. With --callers, each gets the subfolder of its name.")
  @Nullable Path snapshot;

  @Option(
      names = "--callers",
      paramLabel = "FILE",
      order = 30,
      description =
          "A JSON file that gives each member a token, and values for --where TABLE.COLUMN=:NAME.")
  @Nullable Path callers;

  @Option(names = "--anonymous", order = 31, description = "Let anybody sync, without a token.")
  boolean anonymous;

  @Override
  int run(SyncProvider hub) {
    Function<SyncEndpoint, SyncServer> starter = listen.starter(shell());
    Scope scope = tables.scope();
    SyncEndpoint endpoint = endpoint(hub, scope);
    if (publish) {
      endpoint.publishSchema();
    }
    try (SyncServer server = starter.apply(endpoint)) {
      print(
          "Serving scope " + scope.name() + " at " + server.uri(),
          Map.of("scope", scope.name(), "url", server.uri()));
      while (!shell().cancellation().isCancelled()) {
        cleanUp(hub);
        long cleaned = System.nanoTime();
        shell().awaitStop(() -> System.nanoTime() - cleaned > TimeUnit.DAYS.toNanos(1));
      }
    }
    return ExitCode.OK;
  }

  private SyncEndpoint endpoint(SyncProvider hub, Scope scope) {
    Authenticator known = authenticator();
    SyncEndpoint.Builder endpoint = SyncEndpoint.builder(hub).scope(scope);
    Path folder = snapshot;
    if (folder != null) {
      endpoint.files(
          scope.name(), (caller, _) -> callers == null ? folder : folder.resolve(caller.name()));
    }
    return endpoint
        .authenticator(credentials ->
            known.authenticate(credentials).map(caller -> caller.withDirection(direction)))
        .conflictResolver(policy.resolver())
        .onFailure(this::report)
        .build();
  }

  private Authenticator authenticator() {
    String token = shell().environment().get(HttpOptions.TOKEN);
    InvalidSettingException.check(
        !anonymous || (callers == null && token == null),
        "--anonymous would admit those without a token too. Leave out one or the other.");
    if (callers != null) {
      return Authenticator.bearerTokens(CallersFile.read(callers));
    }
    InvalidSettingException.check(
        anonymous || token != null,
        "Say who may sync: set " + HttpOptions.TOKEN + ", or give --callers or --anonymous.");
    return token == null ? Authenticator.anonymous() : Authenticator.bearerToken(token);
  }

  private void cleanUp(SyncProvider hub) {
    try {
      hub.cleanUp(keep.retention());
    } catch (SyncException e) {
      report(e);
    }
  }
}
