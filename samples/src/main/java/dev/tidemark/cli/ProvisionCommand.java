package dev.tidemark.cli;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.TrackingEstimate;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "provision",
    description = {
      "Start tracking ahead of the first sync, or estimate what that takes.",
      "It reads no rows, and repeating it changes nothing."
    })
final class ProvisionCommand extends DatabaseCommand {
  @Mixin ScopeOptions tables = new ScopeOptions();

  @Option(
      names = {"-n", "--dry-run"},
      order = 10,
      description = "Only estimate the space that tracking will take.")
  boolean dryRun;

  @Override
  int run(SyncProvider database) {
    Scope scope = tables.scope();
    if (dryRun) {
      List<TrackingEstimate> estimates = database.estimateTracking(scope);
      print(text(estimates), Map.of("estimates", estimates));
    } else {
      database.provision(scope);
      print("Scope " + scope.name() + " is tracked.", Map.of("provisioned", scope.name()));
    }
    return ExitCode.OK;
  }

  private static String text(List<TrackingEstimate> estimates) {
    Grid grid = new Grid("table", "rows", "per changed row", "once all changed");
    for (TrackingEstimate table : estimates) {
      grid.add(
          table.table(),
          table.rows(),
          Units.size(table.bytesPerChangedRow()),
          Units.size(table.bytesOnceAllChanged()));
    }
    return lines(grid.lines(), List.of("A row that nobody writes takes no space."));
  }
}
