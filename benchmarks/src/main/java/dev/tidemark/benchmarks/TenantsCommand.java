package dev.tidemark.benchmarks;

import dev.tidemark.benchmarks.database.Product;
import dev.tidemark.benchmarks.database.Server;
import dev.tidemark.benchmarks.workload.Figures;
import dev.tidemark.benchmarks.workload.Tenants;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "tenants",
    sortOptions = false,
    showDefaultValues = true,
    description = "Times one filtered member's sync, alone and after the other tenants' changes.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class TenantsCommand implements Callable<Integer> {
  @Mixin DatabaseOptions databases;

  @Option(names = "--rows", paramLabel = "N", description = "Rows at the hub.")
  int rows = 1_000_000;

  @Option(names = "--tenants", paramLabel = "N", description = "Tenants that share them.")
  int tenants = 1000;

  @Option(names = "--changes", paramLabel = "N", description = "The others' updates before a sync.")
  int changes = 100_000;

  @Option(names = "--repeats", paramLabel = "N", description = "Syncs of each kind.")
  int repeats = 7;

  @Mixin HelpOption help;

  @Spec CommandSpec spec;

  @Override
  public Integer call() throws Exception {
    Tenants workload = Benchmarks.checked(spec, () -> new Tenants(rows, tenants, changes, repeats));
    for (Product product : Benchmarks.checked(spec, databases::products)) {
      if (product.lacks().isEmpty()) {
        try (Server server = product.start(databases.folder());
            AutoCloseable _ = server::dropDatabases) {
          report(product, workload.measure(product, server));
        }
      }
    }
    return 0;
  }

  private void report(Product product, Tenants.Times times) {
    spec.commandLine()
        .getOut()
        .printf(
            Locale.ROOT,
            "%s: alone %s, after the others' changes %s, ratio %.2f%n",
            product.name(),
            text(times.alone()),
            text(times.amongOthers()),
            times.amongOthers().median() / times.alone().median())
        .flush();
  }

  private static String text(Figures seconds) {
    return String.format(
        Locale.ROOT,
        "%.1f ms (%.1f to %.1f)",
        seconds.median() * 1e3,
        seconds.least() * 1e3,
        seconds.most() * 1e3);
  }
}
