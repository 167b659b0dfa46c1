package dev.tidemark.benchmarks;

import static java.util.Objects.requireNonNullElse;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.tidemark.benchmarks.contender.Contender;
import dev.tidemark.benchmarks.fleet.FleetCommand;
import dev.tidemark.benchmarks.shape.Shape;
import dev.tidemark.benchmarks.workload.Choice;
import dev.tidemark.benchmarks.workload.Sizes;
import dev.tidemark.benchmarks.workload.Workload;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "benchmarks",
    subcommands = {
      TenantsCommand.class,
      MicroCommand.class,
      FleetCommand.class,
      ChartCommand.class
    },
    sortOptions = false,
    showDefaultValues = true,
    usageHelpWidth = 100,
    description =
        "Times Tidemark beside plain JDBC. Every run ends by checking that both sides are equal.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Benchmarks implements Callable<Integer> {
  @Mixin DatabaseOptions databases;

  @Option(
      names = {"-w", "--workloads"},
      split = ",",
      paramLabel = "NAME",
      completionCandidates = WorkloadLabels.class,
      description = "The suites goals, wide, limits and all, or any of ${COMPLETION-CANDIDATES}.")
  List<String> workloads = List.of("goals");

  @Option(
      names = {"-s", "--shapes"},
      split = ",",
      paramLabel = "NAME",
      description = "mixed, uuid-key, text-key, wide, large-rows, many-tables, or all.")
  List<String> shapes = List.of("mixed");

  @Option(
      names = {"-c", "--contenders"},
      split = ",",
      paramLabel = "NAME",
      description =
          "floor, tidemark, tidemark-http, tidemark-cli, tidemark-script, tidemark-metered, and any peer that was built in.")
  List<String> contenders = List.of("all");

  @Option(names = "--rows", paramLabel = "N", description = "Rows in the table.")
  int rows = 500_000;

  @Option(
      names = "--changes",
      paramLabel = "N",
      description = "Writes between two syncs. Default: a fifth of the rows.")
  @Nullable Integer changes;

  @Option(names = "--repeats", paramLabel = "N", description = "Runs that count.")
  int repeats = 3;

  @Option(
      names = "--warm-ups",
      paramLabel = "N",
      description = "Runs before those, with about 100,000 rows at most.")
  int warmUps = 2;

  @Option(names = "--save", paramLabel = "FILE", description = "Add the medians to this file.")
  @Nullable Path saved;

  @Mixin HelpOption help;

  @Spec CommandSpec spec;

  /** Runs the benchmarks. Exits with 1 if any run failed or left the sides different. */
  public static void main(String[] args) {
    // Or the collection before each step would shrink the heap, and the step pay for its growth.
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
        .setVMOption("MaxHeapFreeRatio", "100");
    System.exit(new CommandLine(new Benchmarks()).execute(args));
  }

  @Override
  public Integer call() throws IOException {
    CommandLine command = spec.commandLine();
    Report report = new Report(command.getOut(), command.getErr());
    boolean passed = new Runner(checked(spec, this::plan), report, databases.folder()).run();
    if (saved != null) {
      Median.append(saved, report.medians());
    }
    return passed ? 0 : 1;
  }

  private Plan plan() {
    return new Plan(
        databases.products(),
        Choice.of(shapes, Shape.all(), Shape::name),
        Workload.named(workloads),
        Choice.of(contenders, Contender.all(), Contender::name),
        new Sizes(rows, requireNonNullElse(changes, rows / 5)),
        warmUps,
        repeats);
  }

  /** Returns what the options come to, or reports a bad one with the command's usage. */
  public static <T> T checked(CommandSpec spec, Supplier<T> reader) {
    try {
      return reader.get();
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage(), e);
    }
  }

  static final class WorkloadLabels implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.of(Workload.values()).map(Workload::label).iterator();
    }
  }
}
