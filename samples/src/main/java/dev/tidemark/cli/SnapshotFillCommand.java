package dev.tidemark.cli;

import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.snapshot.SyncSnapshot;
import dev.tidemark.http.HttpSnapshots;
import dev.tidemark.http.HttpSyncProvider;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "fill",
    description = {
      "Bring a member up to a snapshot, creating its file and tables if need be.",
      "Give it the --scope that the snapshot was written with."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class SnapshotFillCommand extends DatabaseCommand {
  @Parameters(
      index = "1",
      paramLabel = "SOURCE",
      description = "The snapshot's folder, or the http or https URL of a hub that serves it.")
  String source;

  @Mixin HttpOptions http;

  @Mixin ScopeOptions tables;

  @Override
  boolean createsFile() {
    return true;
  }

  @Override
  int run(SyncProvider database) {
    if (!Address.Http.isOne(source)) {
      return fill(database, SyncSnapshot.in(Path.of(source)));
    }
    try (HttpSyncProvider endpoint = http.open(Address.Http.parse(source), shell())) {
      return fill(database, HttpSnapshots.open(endpoint, tables.scope()));
    }
  }

  private int fill(SyncProvider database, SyncSnapshot snapshot) {
    SyncResult result;
    try (snapshot;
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
