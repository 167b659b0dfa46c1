package dev.tidemark.cli;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncPreview;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "sync",
    description = {
      "Sync two databases.",
      "The first run starts tracking changes in both, and creates the tables that one side lacks. Ctrl-C stops it safely."
    },
    footer = {
      "%nExamples:",
      "  tidemark sync jdbc:h2:./laptop jdbc:h2:./hub",
      "  tidemark sync jdbc:sqlite:shop.db jdbc:postgresql://db/shop --remote-user app -t orders"
    })
final class SyncCommand extends PairCommand {
  @Mixin SyncOptions options = new SyncOptions();

  @Option(
      names = {"-n", "--dry-run"},
      order = 20,
      description = "Say what a sync would create and send, without doing it.")
  boolean dryRun;

  @Option(
      names = {"-q", "--quiet"},
      order = 92,
      description = "Show no progress.")
  boolean quiet;

  @Override
  boolean createsFiles() {
    return !dryRun;
  }

  @Override
  int run(SyncOrchestrator pair, Scope scope) {
    SyncOrchestrator sync = options.applyTo(pair);
    if (dryRun) {
      SyncPreview preview = sync.preview(scope);
      print(text(preview), preview);
      return ExitCode.OK;
    }
    SyncResult result;
    try (ProgressDisplay display = new ProgressDisplay(shell())) {
      result = sync.withProgress(quiet ? progress -> {} : display).synchronize(scope);
    }
    return show(this, result);
  }

  /** Prints a result and its hints, and returns the exit code. */
  static int show(BaseCommand command, SyncResult result) {
    command.print(result.toString(), SyncSummary.of(result));
    SyncSummary.hints(result).forEach(command.shell().err()::println);
    return ExitCode.withParkedRows(result.parkedRows());
  }

  private static String text(SyncPreview preview) {
    Grid waiting = new Grid("table", "to upload", "to download");
    preview.tables().stream()
        .filter(table -> table.uploads() + table.downloads() > 0)
        .forEach(table -> waiting.add(table.table(), table.uploads(), table.downloads()));
    List<String> lines = new ArrayList<>(preview.preparations());
    lines.addAll(waiting.lines());
    lines.add(lines.isEmpty() ? "Nothing to sync." : "Dry run: nothing was synced.");
    return lines(lines);
  }
}
