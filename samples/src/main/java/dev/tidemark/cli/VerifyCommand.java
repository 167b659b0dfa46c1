package dev.tidemark.cli;

import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.Scope;
import dev.tidemark.api.Verification;
import dev.tidemark.engine.SyncOrchestrator;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "verify",
    description = {
      "Compare two synced databases, and name the rows that differ.",
      "Changes that are waiting for the next sync do not count. Exits with "
          + ExitCode.DIFFERENT
          + " if any row differs."
    })
final class VerifyCommand extends PairCommand {
  @Option(
      names = "--limit",
      paramLabel = "COUNT",
      order = 10,
      description = "Name at most this many rows, up to 10000. Default: ${DEFAULT-VALUE}.")
  int limit = 100;

  @Override
  boolean createsFiles() {
    return false;
  }

  @Override
  int run(SyncOrchestrator pair, Scope scope) {
    InvalidSettingException.check(limit >= 0, "--limit cannot be negative: " + limit + ".");
    Verification found = pair.verify(scope);
    VerifySummary summary = VerifySummary.of(found, limit);
    print(lines(summary.lines(), List.of(found + ".")), summary);
    if (found.isEqual()) {
      return ExitCode.OK;
    }
    shell().err().println("To make one side like the other, see 'tidemark repair --help'.");
    return ExitCode.DIFFERENT;
  }
}
