package dev.tidemark.benchmarks;

import dev.tidemark.benchmarks.contender.Contender;
import dev.tidemark.benchmarks.database.Product;
import dev.tidemark.benchmarks.shape.Shape;
import dev.tidemark.benchmarks.workload.Figures;
import dev.tidemark.benchmarks.workload.Sample;
import dev.tidemark.benchmarks.workload.Sizes;
import dev.tidemark.benchmarks.workload.Unit;
import dev.tidemark.benchmarks.workload.Workload;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Prints figures as they come, as Markdown tables. */
final class Report {
  private static final String LINE = "| %-17s | %-19s | %10s | %23s | %8s | %10s | %11s |%n";

  private final PrintWriter out;
  private final PrintWriter err;
  private final List<Median> medians = new ArrayList<>();

  Report(PrintWriter out, PrintWriter err) {
    this.out = out;
    this.err = err;
  }

  void start(Plan plan) {
    Runtime runtime = Runtime.getRuntime();
    out.printf(
        "Java %s, %d cores, %d MB of heap. Warm-ups: %d. Runs: %d.%n",
        Runtime.version(),
        runtime.availableProcessors(),
        runtime.maxMemory() >> 20,
        plan.warmUps(),
        plan.repeats());
  }

  void skip(Product product) {
    out.printf("%nSkipped %s: %s.%n", product.name(), product.lacks().orElseThrow());
  }

  void startTable(Product product, Shape shape, Sizes sizes) {
    out.printf(
        Locale.ROOT,
        "%n%s, %s: %,d rows and %,d changes a table%n%n",
        product.name(),
        shape.name(),
        sizes.rows(),
        sizes.changes());
    out.printf(
        LINE, "workload", "contender", "median", "spread", "/ floor", "/ tidemark", "round trips");
    out.printf(
        LINE.formatted("", "", ":", ":", ":", ":", ":").replace(' ', '-').replace(":-|", "-:|"));
  }

  void figures(Contest contest, Map<String, List<Sample>> byContender) {
    Unit unit = contest.workload().unit();
    byContender.forEach((contender, samples) -> {
      Sample median = Sample.median(samples);
      Figures figures = new Figures(samples.stream().map(Sample::value).toList());
      out.printf(
          LINE,
          contest.workload().label(),
          contender,
          unit.format(median.value()),
          unit.format(figures.least()) + " - " + unit.format(figures.most()),
          ratio(median, byContender.get("floor")),
          ratio(median, byContender.get("tidemark")),
          median.roundTrips() == 0 ? "" : String.valueOf(Math.round(median.roundTrips())));
      medians.add(
          new Median(
              contest.product().name(),
              contest.shape().name(),
              contest.workload(),
              contender,
              median.value()));
    });
  }

  void failure(Workload workload, Contender contender, Exception cause) {
    out.printf(LINE, workload.label(), contender.name(), "FAILED", "", "", "", "");
    cause.printStackTrace(err);
    err.flush();
  }

  List<Median> medians() {
    return medians;
  }

  private static String ratio(Sample median, @Nullable List<Sample> base) {
    double divisor = base == null ? 0 : Sample.median(base).value();
    return divisor > 0 ? Unit.rounded(median.value() / divisor) : "";
  }
}
