package dev.tidemark.cli;

import dev.tidemark.engine.snapshot.SnapshotInfo;
import picocli.CommandLine.Command;

@Command(
    name = "snapshot",
    description = {
      "Write a snapshot of a hub, or fill a member from one.",
      "Many members can be filled at once without touching the hub. Each then catches up by an ordinary sync."
    },
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      SnapshotWriteCommand.class,
      SnapshotFillCommand.class,
      SnapshotVerifyCommand.class
    })
final class SnapshotCommand {
  static String text(SnapshotInfo info) {
    return "The snapshot of scope %s holds %s in %s, as of %s."
        .formatted(
            info.scope(),
            RowText.count(info.rows(), "row"),
            Units.size(info.bytes()),
            RowText.seconds(info.takenAt()));
  }
}
