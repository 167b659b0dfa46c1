package dev.tidemark.benchmarks.workload;

import static java.util.Objects.requireNonNull;

import dev.tidemark.benchmarks.contender.Changes;
import dev.tidemark.benchmarks.contender.Contender;
import dev.tidemark.benchmarks.contender.Jvm;
import dev.tidemark.benchmarks.contender.Link;
import dev.tidemark.benchmarks.contender.Step;
import dev.tidemark.benchmarks.database.Pair;
import dev.tidemark.benchmarks.database.Product;
import dev.tidemark.benchmarks.shape.Shape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs a contender in a JVM of its own, which is cold and whose heap can be limited. */
public final class NewJvm {
  private static final String HUB = "TIDEMARK_BENCHMARK_HUB";
  private static final String MEMBER = "TIDEMARK_BENCHMARK_MEMBER";
  private static final String DONE = "seconds=";

  enum Task {
    /** Timed from the launch of the process to the end of an idle sync. */
    IDLE_SYNC(""),
    /** Timed like any first load. */
    LOAD_IN_SMALL_HEAP("256m"),
    LOAD_IN_TINY_HEAP("128m");

    private final String heap;

    Task(String heap) {
      this.heap = heap;
    }

    List<String> options() {
      return heap.isEmpty() ? List.of() : List.of("-Xmx" + heap, "-XX:+ExitOnOutOfMemoryError");
    }
  }

  private NewJvm() {}

  static double seconds(Task task, Pair pair, Contender contender)
      throws IOException, InterruptedException {
    List<Double> figures = new ArrayList<>();
    long launch = System.nanoTime();
    new Jvm(task.options(), NewJvm.class, Map.of(HUB, pair.hubUrl(), MEMBER, pair.memberUrl()))
        .run(
            List.of(task.name(), pair.product().name(), pair.shape().name(), contender.name()),
            0,
            line -> {
              if (line.startsWith(DONE)) {
                figures.add(
                    task == Task.IDLE_SYNC
                        ? (System.nanoTime() - launch) / 1e9
                        : Double.parseDouble(line.substring(DONE.length())));
              }
            });
    return figures.getFirst();
  }

  /** The other end of {@link #seconds}. */
  public static void main(String[] args) throws Exception {
    Pair pair =
        new Pair(
            Choice.one(args[1], Product.all(), Product::name),
            Choice.one(args[2], Shape.all(), Shape::name),
            false,
            requireNonNull(System.getenv(HUB)),
            requireNonNull(System.getenv(MEMBER)));
    try (Link link = Choice.one(args[3], Contender.all(), Contender::name).connect(pair)) {
      Step step =
          Task.valueOf(args[0]) == Task.IDLE_SYNC ? () -> link.sync(Changes.NONE) : link::load;
      System.out.println(DONE + Sample.timing(step).value());
    }
    System.exit(0);
  }
}
