package dev.tidemark.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.tidemark.benchmarks.contender.Contender;
import dev.tidemark.benchmarks.contender.NotOffered;
import dev.tidemark.benchmarks.database.Product;
import dev.tidemark.benchmarks.database.Server;
import dev.tidemark.benchmarks.shape.Shape;
import dev.tidemark.benchmarks.workload.Sample;
import dev.tidemark.benchmarks.workload.Sizes;
import dev.tidemark.benchmarks.workload.Trial;
import dev.tidemark.benchmarks.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs a plan. Contenders take turns, so that a change in the machine's speed hits them alike. */
final class Runner {
  private final Plan plan;
  private final Report report;
  private final Path folder;
  private boolean allPassed = true;

  Runner(Plan plan, Report report, Path folder) {
    this.plan = plan;
    this.report = report;
    this.folder = folder;
  }

  /** Returns whether every run finished with both sides equal. */
  boolean run() throws IOException {
    report.start(plan);
    for (Product product : plan.products()) {
      if (product.lacks().isPresent()) {
        report.skip(product);
        continue;
      }
      try (Server server = product.start(folder)) {
        for (Shape shape : plan.shapes()) {
          report.startTable(product, shape, plan.sizes().forShape(shape));
          for (Workload workload : plan.workloads()) {
            compare(new Contest(product, shape, workload), server);
          }
        }
      }
    }
    return allPassed;
  }

  private void compare(Contest contest, Server server) {
    List<Contender> turns =
        new ArrayList<>(plan.contenders().stream().filter(contest::admits).toList());
    Map<String, List<Sample>> samples = new LinkedHashMap<>();
    turns.forEach(contender -> samples.put(contender.name(), new ArrayList<>()));
    for (int round = -plan.warmUps(); round < plan.repeats(); round++) {
      Sizes sizes = (round < 0 ? plan.sizes().forWarmUp() : plan.sizes()).forShape(contest.shape());
      for (Contender contender : List.copyOf(turns)) {
        try (AutoCloseable _ = server::dropDatabases) {
          Sample sample =
              Trial.run(contest.workload(), sizes, contest.pairOn(server), contender, folder);
          if (round >= 0) {
            requireNonNull(samples.get(contender.name())).add(sample);
          }
        } catch (Exception e) {
          turns.remove(contender);
          samples.remove(contender.name());
          if (!(e instanceof NotOffered)) {
            allPassed = false;
            report.failure(contest.workload(), contender, e);
          }
        }
      }
      Collections.rotate(turns, 1);
    }
    report.figures(contest, samples);
  }
}
