package dev.tidemark.benchmarks.contender;

/** Some work, ready to be timed. */
@FunctionalInterface
public interface Step {
  void run() throws Exception;
}
