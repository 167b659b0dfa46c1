package dev.tidemark.benchmarks.workload;

import dev.tidemark.benchmarks.contender.Step;
import dev.tidemark.benchmarks.database.RoundTrips;
import java.util.List;

/**
 * The result of one run.
 *
 * @param value the figure, in its workload's unit
 * @param roundTrips how often this JVM waited for a database server meanwhile
 */
public record Sample(double value, double roundTrips) {
  static Sample of(double value) {
    return new Sample(value, 0);
  }

  /** Times a step. */
  static Sample timing(Step step) throws Exception {
    long trips = RoundTrips.count();
    long start = System.nanoTime();
    step.run();
    return new Sample((System.nanoTime() - start) / 1e9, (double) (RoundTrips.count() - trips));
  }

  public static Sample median(List<Sample> samples) {
    return new Sample(
        new Figures(samples.stream().map(Sample::value).toList()).median(),
        new Figures(samples.stream().map(Sample::roundTrips).toList()).median());
  }
}
