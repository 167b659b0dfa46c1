package dev.tidemark.testkit.simulator;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/** Some replicas and all that they do. Its text is all that it takes to run it again. */
record History(Line.Setup setup, List<Line.Replica> replicas, List<Line.Step> steps) {

  static History parse(String text) {
    List<Line> lines = text.lines().filter(line -> !line.isBlank()).map(LineFormat::parse).toList();
    List<Line.Setup> setups = only(Line.Setup.class, lines);
    if (setups.size() != 1) {
      throw new IllegalArgumentException("A history needs exactly one Setup line.");
    }
    return new History(
        setups.getFirst(), only(Line.Replica.class, lines), only(Line.Step.class, lines));
  }

  private static <T> List<T> only(Class<T> kind, List<Line> lines) {
    return lines.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  @Override
  public String toString() {
    return Stream.of(List.of(setup), replicas, steps)
        .flatMap(List::stream)
        .map(LineFormat::print)
        .collect(joining("\n"));
  }
}
