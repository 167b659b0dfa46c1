package dev.tidemark.cli;

import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.snapshot.SyncSnapshot;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "fill",
    description = {
      "Bring a member up to a snapshot, creating its file and tables if need be.",
      "Give it the scope options that the snapshot was written with."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class SnapshotFillCommand extends DatabaseCommand {
  @Parameters(index = "1", paramLabel = "FOLDER", description = "Where the snapshot is kept.")
  Path folder;

  @Mixin ScopeOptions tables;

  @Override
  boolean createsFile() {
    return true;
  }

  @Override
  int run(SyncProvider database) {
    SyncResult result;
    try (SyncSnapshot snapshot = SyncSnapshot.in(folder);
        ProgressDisplay display = new ProgressDisplay(shell())) {
      result =
          snapshot.fill(
              database,
              tables.scope(),
              fill -> fill.withProgress(display).withCancellation(shell().cancellation()));
    }
    return SyncCommand.show(this, result);
  }
}
