package dev.tidemark.cli;

import dev.tidemark.api.SyncProvider;
import dev.tidemark.engine.snapshot.SnapshotResult;
import dev.tidemark.engine.snapshot.SnapshotWriter;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "write",
    description = "Write a snapshot to a folder, or add what has changed to the one that is there.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class SnapshotWriteCommand extends DatabaseCommand {
  @Parameters(index = "1", paramLabel = "FOLDER", description = "Where the snapshot is kept.")
  Path folder;

  @Mixin ScopeOptions tables;

  @Option(
      names = "--rewrite",
      order = 10,
      description = "Read all rows again, and replace whatever snapshot the folder holds.")
  boolean rewrite;

  @Override
  int run(SyncProvider database) {
    SnapshotWriter writer =
        SnapshotWriter.of(database, tables.scope()).withCancellation(shell().cancellation());
    SnapshotResult result = rewrite ? writer.rewrite(folder) : writer.writeTo(folder);
    print(
        "Wrote %s. %s"
            .formatted(
                RowText.count(result.writtenRows(), "row"),
                SnapshotCommand.text(result.snapshot())),
        result);
    return ExitCode.OK;
  }
}
