package dev.tidemark.benchmarks;

import dev.tidemark.benchmarks.database.Product;
import dev.tidemark.benchmarks.workload.Choice;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The options that every benchmark has. */
public final class DatabaseOptions {
  @Option(
      names = {"-d", "--databases"},
      split = ",",
      paramLabel = "NAME",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description = "h2, sqlite, postgresql, sqlserver. Default: all that are at hand.")
  List<String> databases = List.of();

  @Option(names = "--folder", paramLabel = "PATH", description = "Where H2 and SQLite files go.")
  Path folder = Path.of(System.getProperty("java.io.tmpdir"));

  /** Returns the named products, or else all of them, also those that lack their server. */
  public List<Product> products() {
    List<Product> products = Choice.of(databases, Product.all(), Product::name);
    for (Product product : databases.isEmpty() ? List.<Product>of() : products) {
      Optional<String> remedy = product.lacks();
      if (remedy.isPresent()) {
        throw new IllegalArgumentException("For " + product.name() + ", " + remedy.get() + ".");
      }
    }
    return products;
  }

  public Path folder() {
    return folder;
  }
}
