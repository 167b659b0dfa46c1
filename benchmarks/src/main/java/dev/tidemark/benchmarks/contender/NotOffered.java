package dev.tidemark.benchmarks.contender;

/** Says that a contender has no way to do what a workload asks, and so sits it out. */
public final class NotOffered extends RuntimeException {
  private static final long serialVersionUID = 1;
}
