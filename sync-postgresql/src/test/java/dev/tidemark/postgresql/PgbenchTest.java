package dev.tidemark.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Scope;
import dev.tidemark.testkit.postgres.PostgresDatabases;
import dev.tidemark.testkit.postgres.PostgresPrograms;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.postgresql.Driver;

/** Each transaction of pgbench adds one amount to an account, a teller and a branch. */
class PgbenchTest extends SyncFixture {
  private static final String[] TABLES = {
    "pgbench_accounts", "pgbench_tellers", "pgbench_branches"
  };
  private static final String TOTALS =
      "SELECT (SELECT sum(abalance) FROM pgbench_accounts),"
          + " (SELECT sum(tbalance) FROM pgbench_tellers),"
          + " (SELECT sum(bbalance) FROM pgbench_branches)";
  private static final Pattern THROUGHPUT = Pattern.compile("tps = (\\d+)");

  @BeforeEach
  void createBank() {
    scope = Scope.builder("bank").tables(TABLES).build();
    pgbench("--initialize", "--quiet", "--init-steps=dtgvpf");
  }

  @Test
  void aMemberThatSyncsInALoopAlwaysHasEqualTotals() {
    sync();
    Set<Object> totalsSeen = new HashSet<>();
    while (totalsSeen.size() < 10) {
      syncDuringRun(3, totalsSeen);
    }
    sync();

    assertEqualAndQuiet(TABLES);
    assertThat(member.number("SELECT sum(bbalance) FROM pgbench_branches"))
        .isEqualTo(hub.number("SELECT sum(delta) FROM pgbench_history"));
  }

  @Test
  void provisioningAndTheFirstLoadMissNothingUnderLoad() {
    CompletableFuture<Long> run = CompletableFuture.supplyAsync(() -> transactionsPerSecond(3));
    while (hub.count("pgbench_history") == 0 && !run.isDone()) {
      Thread.onSpinWait();
    }
    sync();
    run.join();
    sync();

    assertEqualAndQuiet(TABLES);
  }

  @Test
  @Tag("long")
  void reportsThroughputTrackedAndUntracked() {
    for (int round = 0; round < 3; round++) {
      long untracked = transactionsPerSecond(5);
      sync();
      long tracked = transactionsPerSecond(5);
      sync();
      long syncing = syncDuringRun(5, new HashSet<>());
      sync();
      assertEqualAndQuiet(TABLES);
      System.out.printf(
          "pgbench: %d tps untracked, %d tracked, %d with a member syncing in a loop%n",
          untracked, tracked, syncing);
      hub.provider().forceDeprovision(scope);
      member = create();
    }
  }

  private long syncDuringRun(int seconds, Set<Object> totalsSeen) {
    CompletableFuture<Long> run =
        CompletableFuture.supplyAsync(() -> transactionsPerSecond(seconds));
    int before = totalsSeen.size();
    while (!run.isDone()) {
      assertThat(sync().conflictCount()).isZero();
      List<Object> totals = member.rows(TOTALS).getFirst();
      assertThat(totals).containsOnly(totals.getFirst());
      totalsSeen.add(totals.getFirst());
    }
    sync();
    totalsSeen.add(member.rows(TOTALS).getFirst().getFirst());
    assertThat(totalsSeen).hasSizeGreaterThan(before);
    return run.join();
  }

  private long transactionsPerSecond(int seconds) {
    String output =
        pgbench("--no-vacuum", "--client=4", "--protocol=prepared", "--time=" + seconds);
    assertThat(output)
        .doesNotContainIgnoringCase("error")
        .doesNotContainPattern("failed transactions: [1-9]");
    Matcher throughput = THROUGHPUT.matcher(output);
    assertThat(throughput.find()).as(output).isTrue();
    return Long.parseLong(throughput.group(1));
  }

  private String pgbench(String... arguments) {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, PostgresPrograms.require("pgbench").toString());
    ProcessBuilder program = new ProcessBuilder(command);
    Properties url = Driver.parseURL(PostgresDatabases.urlOf(hub), null);
    program.environment().put("PGHOST", url.getProperty("PGHOST"));
    program.environment().put("PGPORT", url.getProperty("PGPORT"));
    program.environment().put("PGDATABASE", url.getProperty("PGDBNAME"));
    program.environment().put("PGUSER", String.valueOf(hub.value("SELECT current_user")));
    program.environment().put("PGPASSWORD", url.getProperty("password", ""));
    return PostgresPrograms.run(program);
  }
}
