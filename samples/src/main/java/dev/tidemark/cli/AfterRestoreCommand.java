package dev.tidemark.cli;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.SyncProvider;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;

@Command(
    name = "after-restore",
    description = {
      "Give a restored or copied database a new identity.",
      "A hub and its members notice a restore by themselves. In a ring or mesh, run this before the database's next sync."
    })
final class AfterRestoreCommand extends DatabaseCommand {
  @Override
  int run(SyncProvider database) {
    database.afterRestore();
    Optional<ReplicaId> id = database.status().id();
    print(
        id.map("This database is now replica %s."::formatted)
            .orElse("Nothing is tracked here, so it has no identity to renew."),
        Map.of("id", id));
    return ExitCode.OK;
  }
}
