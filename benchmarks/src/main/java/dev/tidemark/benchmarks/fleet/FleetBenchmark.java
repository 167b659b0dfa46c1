package dev.tidemark.benchmarks.fleet;

import dev.tidemark.api.Scope;
import dev.tidemark.benchmarks.HelpOption;
import dev.tidemark.benchmarks.database.Product;
import dev.tidemark.benchmarks.workload.Choice;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What the fleet's commands share. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class FleetBenchmark implements Callable<Integer> {
  static final String TABLE = "item";
  static final Scope SCOPE = Scope.allTables("fleet");

  @Option(names = "--folder", paramLabel = "PATH", description = "Where H2 and SQLite files go.")
  Path folder = Path.of(System.getProperty("java.io.tmpdir"));

  @Mixin HelpOption help = new HelpOption();

  @Spec CommandSpec spec;

  abstract void run() throws Exception;

  @Override
  public final Integer call() throws Exception {
    run();
    return 0;
  }

  final Sites sites(String database) throws IOException {
    try {
      Product product = Choice.of(List.of(database), Product.all(), Product::name).getFirst();
      require(
          product.lacks().isEmpty(), "For " + database + ", " + product.lacks().orElse("") + ".");
      return new Sites(product, folder);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage(), e);
    }
  }

  final void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new ParameterException(spec.commandLine(), otherwise);
    }
  }

  @SuppressWarnings("AnnotateFormatMethod") // Not worth a dependency.
  final void print(String format, Object... values) {
    spec.commandLine().getOut().println(String.format(Locale.ROOT, format, values));
    spec.commandLine().getOut().flush();
  }
}
