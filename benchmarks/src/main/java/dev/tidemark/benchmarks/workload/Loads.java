package dev.tidemark.benchmarks.workload;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Ways of filling an empty member. */
final class Loads {
  private Loads() {}

  /** A first load of rows that were there before tracking began. */
  static Sample untouched(Trial trial) throws Exception {
    fillAndTrack(trial);
    return trial.timed(trial.link()::load);
  }

  /** A first load of rows that were all inserted after tracking began. */
  static Sample tracked(Trial trial) throws Exception {
    trial.link().track();
    trial.hub.fill(trial.sizes.rows());
    return trial.timed(trial.link()::loadTracked);
  }

  /** A first load from a snapshot that is written already. */
  static Sample fromSnapshot(Trial trial) throws Exception {
    fillAndTrack(trial);
    Path folder = Files.createTempDirectory(trial.folder, "tidemark-snapshot");
    try {
      return trial.timed(trial.link().snapshot(folder));
    } finally {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  /** A first load in a new JVM with a heap of 256 MB. */
  static Sample inSmallHeap(Trial trial) throws Exception {
    fillAndTrack(trial);
    trial.settle();
    return trial.inNewJvm(NewJvm.Task.LOAD_IN_SMALL_HEAP);
  }

  private static void fillAndTrack(Trial trial) throws Exception {
    trial.hub.fill(trial.sizes.rows());
    trial.link().track();
  }
}
