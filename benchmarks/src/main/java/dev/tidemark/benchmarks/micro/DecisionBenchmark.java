package dev.tidemark.benchmarks.micro;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.engine.Arbiter;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** The decision between a held row and an incoming one, and the version that follows from it. */
@State(Scope.Benchmark)
@OperationsPerInvocation(DecisionBenchmark.ROWS)
public class DecisionBenchmark {
  static final int ROWS = 5_000;

  /** The share of the rows that both sides have written. */
  @Param({"0", "100"})
  public int percentInConflict;

  private final List<Arbiter.Contender> held = new ArrayList<>();
  private final List<Arbiter.Contender> incoming = new ArrayList<>();

  @Setup
  public void makeRows() {
    Knowledge seen = Versions.BASELINE.vector();
    for (int row = 0; row < ROWS; row++) {
      Version mine =
          row % 100 < percentInConflict
              ? Versions.after(Versions.BASELINE, Versions.HUB, 2L + row)
              : Versions.BASELINE;
      held.add(new Arbiter.Contender(mine, false, seen));
      Version theirs = Versions.after(Versions.BASELINE, Versions.MEMBER, 2L + row);
      incoming.add(new Arbiter.Contender(theirs, false, seen));
    }
  }

  @Benchmark
  public void decide(Blackhole versions) {
    Dot now = new Dot(Versions.HUB, 2L + ROWS);
    for (int row = 0; row < ROWS; row++) {
      Arbiter.Contender mine = held.get(row);
      Arbiter.Contender theirs = incoming.get(row);
      versions.consume(
          Arbiter.decide(mine, theirs, false, false) == Arbiter.Verdict.TAKE
              ? theirs.version()
              : Arbiter.picked(mine.version(), theirs.version(), now));
    }
  }
}
