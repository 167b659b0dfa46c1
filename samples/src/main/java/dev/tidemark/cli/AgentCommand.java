package dev.tidemark.cli;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.engine.agent.AgentPlan;
import dev.tidemark.engine.agent.SyncAgent;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "agent",
    description = {
      "Keep two databases in sync until stopped.",
      "It syncs soon after either side changes, and cleans up the local side daily. It prints a line for the first sync and for each that moves rows. After a failure it tries again, unless its first sync shows that the set-up is wrong."
    })
final class AgentCommand extends PairCommand {
  @Mixin SyncOptions options = new SyncOptions();
  @Mixin RetentionOptions keep = new RetentionOptions();

  @Option(
      names = {"-i", "--interval"},
      paramLabel = "TIME",
      order = 20,
      description = "Sync this long after the last sync at the latest. Default: 5m.")
  @Nullable Duration interval;

  @Option(names = "--no-wake", order = 21, description = "Sync only at the interval.")
  boolean sleeps;

  private volatile @Nullable RuntimeException fatal;
  private boolean hasSynced;
  private boolean reportsNextSync = true;

  @Override
  boolean createsFiles() {
    return true;
  }

  @Override
  int run(SyncOrchestrator pair, Scope scope) {
    AgentPlan<SyncResult> plan =
        SyncAgent.of(options.applyTo(pair), scope)
            .withWakeOnChange(!sleeps)
            .withCleanup(Duration.ofDays(1), keep.retention())
            .withSyncListener(this::synced)
            .withFailureListener(this::failed);
    try (var _ = (interval == null ? plan : plan.withInterval(interval)).start()) {
      shell().awaitStop(() -> fatal != null);
    }
    RuntimeException failure = fatal;
    if (failure != null) {
      throw failure;
    }
    return ExitCode.OK;
  }

  private synchronized void synced(SyncResult result) {
    if (reportsNextSync || result.sentRows() > 0) {
      print(
          RowText.seconds(Instant.now()) + " " + SyncSummary.line(result), SyncSummary.of(result));
    }
    hasSynced = true;
    reportsNextSync = false;
  }

  private synchronized void failed(RuntimeException failure) {
    if (!hasSynced && ExitCode.of(failure) != ExitCode.TRY_AGAIN) {
      fatal = failure;
    } else {
      report(failure);
      reportsNextSync = true;
    }
  }
}
