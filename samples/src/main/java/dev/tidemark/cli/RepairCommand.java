package dev.tidemark.cli;

import dev.tidemark.api.RepairResult;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.Side;
import dev.tidemark.engine.SyncOrchestrator;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "repair",
    description = {
      "Sync, and make the rows that still differ as they are on one side.",
      "Use it after writes that bypassed the triggers, such as a bulk load. Tracking triggers that were dropped or disabled are put back. The rows that it replaces are kept in the conflict log of the side that is right."
    },
    footer = {"%nExample:", "  tidemark repair jdbc:h2:./laptop jdbc:h2:./hub --right remote"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RepairCommand extends PairCommand {
  private static final int MOST_SHOWN = 100;

  @Option(
      names = "--right",
      required = true,
      paramLabel = "SIDE",
      order = 0,
      description = "The side whose rows stand: local or remote.")
  Side right;

  @Mixin SyncOptions options;

  @Override
  boolean createsFiles() {
    return false;
  }

  @Override
  int run(SyncOrchestrator plain, Scope scope) {
    SyncOrchestrator pair = options.applyTo(plain);
    checkSyncedBefore(pair, scope);
    RepairResult result = pair.repair(scope, right);
    Outcome outcome =
        new Outcome(
            result.found().differingRows() - result.skippedRows(),
            result.skippedRows(),
            VerifySummary.of(result.found(), MOST_SHOWN),
            SyncSummary.of(result.sync()));
    print(
        lines(outcome.found().lines(), List.of(result.sync().toString(), outcome.text())), outcome);
    SyncSummary.hints(result.sync()).forEach(shell().err()::println);
    return result.skippedRows() > 0
        ? ExitCode.DIFFERENT
        : ExitCode.withParkedRows(result.sync().parkedRows());
  }

  /** With a mistaken URL or scope, a repair would be a first sync that copies every table. */
  private static void checkSyncedBefore(SyncOrchestrator pair, Scope scope) {
    pair.provider(Side.LOCAL).restoreTracking();
    pair.provider(Side.REMOTE).restoreTracking();
    List<String> due = pair.preview(scope).preparations();
    if (!due.isEmpty()) {
      throw new ScopeException(
          scope.name(),
          List.of(due.getFirst() + " Check --scope and --table, or run a sync first."));
    }
  }

  record Outcome(long repairedRows, long skippedRows, VerifySummary found, SyncSummary sync) {
    String text() {
      return "Repaired "
          + RowText.count(repairedRows, "row")
          + (skippedRows == 0
              ? "."
              : ", and left " + skippedRows + " whose table does not sync that way.");
    }
  }
}
