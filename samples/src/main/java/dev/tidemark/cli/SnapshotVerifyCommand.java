package dev.tidemark.cli;

import dev.tidemark.engine.snapshot.SnapshotInfo;
import dev.tidemark.engine.snapshot.SyncSnapshot;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "verify", description = "Check every file of a snapshot against its checksum.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class SnapshotVerifyCommand extends BaseCommand {
  @Parameters(paramLabel = "FOLDER", description = "Where the snapshot is kept.")
  Path folder;

  @Override
  int run() {
    try (SyncSnapshot snapshot = SyncSnapshot.in(folder)) {
      SnapshotInfo info = snapshot.verify();
      print(SnapshotCommand.text(info) + " It is whole.", info);
    }
    return ExitCode.OK;
  }
}
