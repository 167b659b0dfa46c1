package dev.tidemark.cli;

import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.ConflictResolver;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.engine.SyncOrchestrator;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that tune a sync. Where one is left out, the orchestrator's default holds. */
final class SyncOptions {
  @Option(
      names = {"-d", "--direction"},
      paramLabel = "WAY",
      order = 10,
      description = "both (default), upload (local to remote only) or download.")
  SyncDirection direction = SyncDirection.BOTH;

  @Option(
      names = {"-c", "--on-conflict"},
      paramLabel = "POLICY",
      order = 11,
      description =
          "remote-wins (default), local-wins or last-writer-wins. The loser is kept in the conflict log. An endpoint settles uploads by its own policy.")
  Policy policy = Policy.REMOTE_WINS;

  @Option(
      names = "--apply",
      paramLabel = "MODE",
      order = 12,
      description =
          "atomic (default): one transaction each way. batched: one for each batch, so that a broken sync resumes.")
  ApplyMode applyMode = ApplyMode.ATOMIC;

  @Option(
      names = "--batch-size",
      paramLabel = "SIZE",
      order = 13,
      converter = Units.Bytes.class,
      description = "Bytes in a batch, such as 512KB. Default: 2MB.")
  @Nullable Long batchBytes;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      order = 14,
      description = "Stop after this long, such as 30s or 5m. Default: no limit.")
  @Nullable Duration timeout;

  @Option(
      names = "--failure-limit",
      paramLabel = "ROWS",
      order = 15,
      description = "Stop rather than park more rows than this. Default: 1000.")
  @Nullable Integer failureLimit;

  @Option(
      names = "--no-add-columns",
      order = 16,
      description = "Leave out a column that only one side has, rather than add it to the other.")
  boolean keepsColumns;

  SyncOrchestrator applyTo(SyncOrchestrator plain) {
    SyncOrchestrator sync =
        plain
            .withDirection(direction)
            .withConflictResolver(policy.resolver())
            .withApplyMode(applyMode)
            .withAddingColumns(!keepsColumns);
    sync = batchBytes == null ? sync : sync.withBatchBytes(batchBytes);
    sync = failureLimit == null ? sync : sync.withFailureLimit(failureLimit);
    return timeout == null ? sync : sync.withTimeout(timeout);
  }

  enum Policy {
    REMOTE_WINS,
    LOCAL_WINS,
    LAST_WRITER_WINS;

    ConflictResolver resolver() {
      return switch (this) {
        case REMOTE_WINS -> ConflictResolver.remoteWins();
        case LOCAL_WINS -> ConflictResolver.localWins();
        case LAST_WRITER_WINS -> ConflictResolver.lastWriterWins();
      };
    }

    /** The spelling that picocli accepts. */
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }
}
