package dev.tidemark.cli;

import dev.tidemark.api.CleanupResult;
import dev.tidemark.api.SyncProvider;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "cleanup",
    description = {
      "Forget rows that were deleted long ago.",
      "A database that has been away for longer catches up by itself, with one slower sync."
    })
final class CleanupCommand extends DatabaseCommand {
  @Mixin RetentionOptions keep = new RetentionOptions();

  @Override
  int run(SyncProvider database) {
    CleanupResult result = database.cleanUp(keep.retention());
    print(
        lines(
            List.of("Forgot " + RowText.count(result.purgedTombstones(), "deleted row") + "."),
            result.outdatedMembers().stream()
                .map("Member %s is outdated, and will recover on its next sync."::formatted)
                .toList()),
        result);
    return ExitCode.OK;
  }
}
