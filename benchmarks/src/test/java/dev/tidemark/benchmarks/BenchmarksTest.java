package dev.tidemark.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidemark.benchmarks.contender.Changes;
import dev.tidemark.benchmarks.contender.Contender;
import dev.tidemark.benchmarks.contender.Link;
import dev.tidemark.benchmarks.contender.Role;
import dev.tidemark.benchmarks.database.H2;
import dev.tidemark.benchmarks.database.Pair;
import dev.tidemark.benchmarks.database.Postgres;
import dev.tidemark.benchmarks.database.Product;
import dev.tidemark.benchmarks.database.RoundTrips;
import dev.tidemark.benchmarks.database.Server;
import dev.tidemark.benchmarks.database.Sql;
import dev.tidemark.benchmarks.floor.Floor;
import dev.tidemark.benchmarks.shape.Shape;
import dev.tidemark.benchmarks.workload.Choice;
import dev.tidemark.benchmarks.workload.Sample;
import dev.tidemark.benchmarks.workload.Sizes;
import dev.tidemark.benchmarks.workload.Workload;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** Checks that the benchmarks run and can fail. It asserts no time. */
class BenchmarksTest {
  @TempDir Path folder;
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @Test
  void everyWorkloadEndsWithBothSidesEqual() {
    assertThat(run("-d", "h2", "-w", "all", "-c", "floor,tidemark,tidemark-metered"))
        .as("%s", err)
        .isZero();
    for (Workload workload : Workload.values()) {
      assertThat(out.toString())
          .containsPattern("\\| " + workload.label() + " +\\| tidemark(-metered)? +\\| +[-\\d]");
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void theCommandLineLoadsFiftyTables() {
    assertThat(run("-d", "h2", "-s", "many-tables", "-w", "load", "-c", "tidemark-cli"))
        .as("%s", err)
        .isZero();
    assertThat(out.toString()).containsPattern("load +\\| tidemark-cli +\\| +\\d");
  }

  @Test
  void aTenantGetsItsOwnChangesAmongOthers() {
    String[] arguments = {
      "tenants",
      "-dh2",
      "--rows=2000",
      "--tenants=10",
      "--changes=900",
      "--repeats=1",
      "--folder=" + folder
    };
    assertThat(new CommandLine(new Benchmarks()).setOut(new PrintWriter(out)).execute(arguments))
        .isZero();
    assertThat(out.toString()).containsPattern("h2: alone .* ratio \\d");
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"h2", "sqlite", "postgresql", "sqlserver"})
  void everyDatabaseEndsWithBothSidesEqual(String database) {
    Optional<String> lacks =
        Choice.of(List.of(database), Product.all(), Product::name).getFirst().lacks();
    assumeTrue(lacks.isEmpty(), lacks::toString);
    assertThat(run("-d", database, "-s", "all", "-w", "changes", "-c", "floor"))
        .as("%s", err)
        .isZero();
    assertThat(run("-d", database, "-s", "uuid-key", "-w", "changes", "-c", "tidemark"))
        .as("%s", err)
        .isZero();
    assertThat(out.toString().lines().filter(line -> line.startsWith("| changes")))
        .hasSize(Shape.all().size() + 1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM item WHERE id = 7",
        "UPDATE item SET amount = amount + 0.01 WHERE id = 7",
        "UPDATE item SET remark = NULL WHERE id = 7",
        "UPDATE item SET code = (SELECT code FROM item other WHERE other.id = 3 - item.id) WHERE id < 3"
      })
  void aContenderThatLeavesTheSidesDifferentGetsNoFigure(String damage) throws IOException {
    Plan plan =
        new Plan(
            List.of(new H2()),
            Shape.all().subList(0, 1),
            List.of(Workload.LOAD),
            List.of(new Careless(damage)),
            new Sizes(50, 10),
            0,
            1);
    assertThat(new Runner(plan, report(), folder).run()).isFalse();
    assertThat(out.toString()).contains("FAILED").doesNotContain(" ms");
    assertThat(err.toString()).contains("The sides differ");
  }

  @Test
  void reportsMediansSpreadAndRatios() {
    report()
        .figures(
            new Contest(new H2(), Shape.all().getFirst(), Workload.LOAD),
            Map.of("floor", samples(0.9, 0.4, 0.5), "tidemark", samples(2.0, 1.0)));
    assertThat(out.toString().replaceAll(" +", " "))
        .contains(
            "| load | floor | 500 ms | 400 ms - 900 ms | 1.0 | 0.333 | 7 |",
            "| load | tidemark | 1.5 s | 1.0 s - 2.0 s | 3.0 | 1.0 | 7 |");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tenants", "micro", "fleet", "chart"})
  void everySubcommandHasItsHelp(String command) {
    assertThat(run(command, "--help")).isZero();
    assertThat(out.toString()).contains("Usage: benchmarks " + command);
  }

  @Test
  void anUnknownNameListsTheKnownOnes() {
    assertThat(run("-w", "lod")).isEqualTo(2);
    assertThat(err.toString()).contains("'lod' is not one of [load, ");
  }

  @Test
  void savedMediansBecomeAChart() throws Exception {
    Path saved = folder.resolve("medians.csv");
    Path image = folder.resolve("chart.svg");
    Median.append(saved, List.of(new Median("h2", "mixed", Workload.LOAD, "floor", 9)));
    Median.append(
        saved,
        List.of(
            new Median("h2", "mixed", Workload.LOAD, "floor", 0.5),
            new Median("h2", "mixed", Workload.LOAD, "tidemark", 1.5)));

    assertThat(run("chart", saved.toString(), image.toString())).isZero();

    assertThat(image)
        .content()
        .contains("h2: load", "500 ms", "1.5 s", "width=\"70\"", "width=\"210\"")
        .doesNotContain("9.0 s");
  }

  @Test
  void countsEachWaitForAServer() throws Exception {
    Product postgres = new Postgres();
    assumeTrue(postgres.lacks().isEmpty(), postgres.lacks()::toString);
    try (Server server = postgres.start(folder);
        AutoCloseable _ = server::dropDatabases;
        Connection connection = DriverManager.getConnection(server.createDatabase())) {
      long before = RoundTrips.count();
      Sql.execute(connection, "SELECT 1", "SELECT generate_series(1, 10000)");
      assertThat(RoundTrips.count() - before).isEqualTo(2);
    }
  }

  private static List<Sample> samples(Double... seconds) {
    return Stream.of(seconds).map(value -> new Sample(value, 7)).toList();
  }

  private Report report() {
    return new Report(new PrintWriter(out), new PrintWriter(err));
  }

  private int run(String... options) {
    Stream<String> small =
        Stream.of(
            "--rows", "150", "--repeats", "1", "--warm-ups", "0", "--folder", folder.toString());
    return new CommandLine(new Benchmarks())
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err))
        .execute(Stream.concat(small, Stream.of(options)).toArray(String[]::new));
  }

  /** Loads like the floor, and then damages the member. */
  private record Careless(String damage) implements Contender {
    @Override
    public String name() {
      return "careless";
    }

    @Override
    public Role role() {
      return Role.PEER;
    }

    @Override
    public Link connect(Pair pair) throws Exception {
      Link idle = new Floor().connect(pair);
      idle.load();
      try (Connection member = DriverManager.getConnection(pair.memberUrl())) {
        Sql.execute(member, damage);
      }
      return new Link() {
        @Override
        public void track() {}

        @Override
        public void load() {}

        @Override
        public void sync(Changes changes) {}

        @Override
        public void close() throws SQLException, IOException {
          idle.close();
        }
      };
    }
  }
}
