package dev.tidemark.cli;

import dev.tidemark.api.ReplicaStatus;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.TableStatus;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "status",
    description = {
      "Show where a database's tables and members stand.",
      "It waits for no sync. Counts of changes are upper bounds: 'tidemark sync --dry-run' has exact ones."
    })
final class StatusCommand extends DatabaseCommand {
  @Override
  int run(SyncProvider database) {
    ReplicaStatus status = database.status();
    if (status.id().isEmpty()) {
      print("Nothing is tracked here. The first sync starts that.", status);
      return ExitCode.OK;
    }
    Grid tables = new Grid("table", "pending", "tombstones", "parked", "tracking");
    for (TableStatus table : status.tables()) {
      tables.add(
          table.table(),
          table.pendingChanges(),
          table.tombstones(),
          table.parkedRows(),
          Units.size(table.trackingBytes()));
    }
    print(
        lines(
            List.of("Replica " + status.id().get(), ""),
            tables.lines(),
            List.of(""),
            MembersListCommand.text(status.members())),
        status);
    return ExitCode.withParkedRows(
        status.tables().stream().mapToLong(TableStatus::parkedRows).sum());
  }
}
