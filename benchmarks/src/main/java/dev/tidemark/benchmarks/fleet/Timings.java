package dev.tidemark.benchmarks.fleet;

import dev.tidemark.benchmarks.workload.Figures;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The times of many calls, which any thread may add to. */
final class Timings {
  private final List<Double> millis = Collections.synchronizedList(new ArrayList<>());

  void time(Runnable work) {
    long start = System.nanoTime();
    work.run();
    addSince(start);
  }

  void addSince(long nanoTime) {
    millis.add((System.nanoTime() - nanoTime) / 1e6);
  }

  int count() {
    return millis.size();
  }

  double median() {
    return new Figures(millis).median();
  }

  /** Returns the least time that so many percent of the calls kept to. */
  double percentile(int percent) {
    return new Figures(millis).values().get((count() * percent + 99) / 100 - 1);
  }
}
