package dev.tidemark.benchmarks.workload;

import java.util.List;

/** The figures of repeated runs, in ascending order. */
public record Figures(List<Double> values) {
  public Figures {
    values = values.stream().sorted().toList();
  }

  public double median() {
    return (values.get((values.size() - 1) / 2) + values.get(values.size() / 2)) / 2;
  }

  public double least() {
    return values.getFirst();
  }

  public double most() {
    return values.getLast();
  }
}
