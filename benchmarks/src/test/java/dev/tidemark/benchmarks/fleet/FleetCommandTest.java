package dev.tidemark.benchmarks.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidemark.benchmarks.database.Postgres;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** Runs each command small. A command fails unless its databases have converged. */
class FleetCommandTest {

  @Test
  void membersConvergeThroughTwoProcessesAndAnIdleSyncDoesNotGrow() {
    assumePostgres();

    String report = run("members --members 6,16 --syncs 1");

    Matcher bytes = Pattern.compile("(\\d+) at 6 members, (\\d+) at 16").matcher(report);
    assertThat(bytes.find()).as(report).isTrue();
    // Ticks take a byte more as they grow. An entry for each member would take 90 more.
    assertThat(Long.parseLong(bytes.group(2))).isBetween(100L, Long.parseLong(bytes.group(1)) + 20);
  }

  @Test
  void changesWakeAgentsOverHttp() {
    assumePostgres();

    assertThat(run("agent --changes 4 --warm-ups 0")).startsWith("4 changes");
  }

  @Test
  void moreThanAFewTablesLoad() {
    assertThat(run("tables -d h2,sqlite --tables 2,40 --repeats 3")).contains("| sqlite | 40 |");
  }

  @Test
  void treeConvergesInOneRunAndThenIsIdle() {
    assertThat(run("tree --relays 2 --leaves 2")).contains("| first | 6 | 0 |", "| idle | 0 | 0 |");
  }

  private static void assumePostgres() {
    Optional<String> remedy = new Postgres().lacks();
    assumeTrue(remedy.isEmpty(), () -> "For PostgreSQL, " + remedy.orElseThrow());
  }

  private static String run(String arguments) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    int exit =
        new CommandLine(new FleetCommand())
            .setOut(out)
            .setErr(out)
            .execute(arguments.split(" ", -1));
    assertThat(exit).as(text.toString()).isZero();
    return text.toString();
  }
}
