package dev.tidemark.h2.fleet;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Scope;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncProgress;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.engine.snapshot.SnapshotResult;
import dev.tidemark.engine.snapshot.SnapshotWriter;
import dev.tidemark.engine.snapshot.SyncSnapshot;
import dev.tidemark.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** A fleet with a folder for a snapshot, in files so small that a table takes several. */
abstract class Snapshots extends Fleet {
  @TempDir Path folder;

  final TestDatabase member = database();

  final SnapshotWriter writer(Scope scope) {
    return SnapshotWriter.of(hub.provider(), scope).withFileBytes(1000);
  }

  final SnapshotResult write(Scope scope) {
    return writer(scope).writeTo(folder);
  }

  final SyncResult fill(TestDatabase replica, Scope scope) {
    return fill(replica, scope, UnaryOperator.identity());
  }

  final SyncResult fill(
      TestDatabase replica, Scope scope, UnaryOperator<SyncOrchestrator> settings) {
    try (SyncSnapshot snapshot = SyncSnapshot.in(folder)) {
      return snapshot.fill(replica.provider(), scope, settings);
    }
  }

  /** Breaks a fill off after some batches. */
  final void breakFill(Scope scope, int batches) {
    AtomicInteger left = new AtomicInteger(batches);
    Consumer<SyncProgress> cut =
        event -> {
          if (left.decrementAndGet() == 0) {
            throw new StoreException("Cut.", null, false);
          }
        };
    assertThatThrownBy(
            () -> fill(member, scope, each -> each.withBatchBytes(1000).withProgress(cut)))
        .hasMessage("Cut.");
  }

  final void assertLevelWithHub(TestDatabase replica) {
    assertThatReplicas(hub, replica).haveEqualRows("t");
    assertThat(toHub(replica).synchronize(ALL).sentRows()).isZero();
  }

  final List<Path> rowFiles() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".rows")).sorted().toList();
    }
  }
}
