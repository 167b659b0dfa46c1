package dev.tidemark.cli;

import dev.tidemark.api.SyncProvider;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(
    name = "restore-tracking",
    description = {
      "Put back tracking triggers that were dropped or disabled.",
      "Writes may have been missed meanwhile: 'tidemark verify' finds them."
    })
final class RestoreTrackingCommand extends DatabaseCommand {
  @Override
  int run(SyncProvider database) {
    database.restoreTracking();
    int tables = database.status().tables().size();
    print(
        "Tracking is in place on " + RowText.count(tables, "table") + ".",
        Map.of("trackedTables", tables));
    return ExitCode.OK;
  }
}
