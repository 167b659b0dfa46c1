package dev.tidemark.interop.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Fails each {@link Scenario} at its JDBC calls and messages: some of them, or in a long run all.
 */
class SweepTest {
  // A trial for each of the calls that bind or read one value would take hours.
  private static final int STRIDE = Integer.getInteger("tidemark.stride", 23);

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void samplesOnH2(Scenario scenario) throws Exception {
    int stride = scenario.repeatable ? 1 : 3;
    sweep(scenario, Kind.H2, Kind.H2, Injection.LOST_ANSWER_OF_A_COMMIT, stride);
    sweep(scenario, Kind.H2, Kind.H2, Injection.ERROR_AT_A_STEP, 37 * stride);
    sweep(scenario, Kind.H2, Kind.H2, Injection.LOST_MESSAGE, 5 * stride);
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource
  void everyStepOnH2(Scenario scenario) throws Exception {
    sweep(scenario, Kind.H2, Kind.H2, Injection.ERROR_AT_A_STEP, 1);
    sweep(scenario, Kind.H2, Kind.H2, Injection.LOST_ANSWER_OF_A_STEP, 1);
    sweep(scenario, Kind.H2, Kind.H2, Injection.LOST_MESSAGE, 1);
    int stride = scenario.repeatable ? 1 : STRIDE;
    sweep(scenario, Kind.H2, Kind.H2, Injection.DISCONNECT_AT_A_STEP, stride);
    sweep(scenario, Kind.H2, Kind.H2, Injection.OUT_OF_MEMORY_AT_A_STEP, stride);
    sweep(scenario, Kind.H2, Kind.H2, Injection.ERROR_AT_ANY_CALL, STRIDE);
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource
  void everyCommitOnPostgresAndSqlite(Scenario scenario) throws Exception {

    sweep(scenario, Kind.POSTGRES, Kind.SQLITE, Injection.LOST_ANSWER_OF_A_COMMIT, 1);
    sweep(scenario, Kind.POSTGRES, Kind.SQLITE, Injection.ERROR_AT_A_STEP, STRIDE);
  }

  private void sweep(Scenario scenario, Kind hub, Kind member, Injection injection, int stride)
      throws Exception {
    if (injection == Injection.LOST_MESSAGE && !scenario.sendsMessages()) {
      return;
    }
    try (Sweep sweep = new Sweep(scenario, hub, member, folder)) {
      int trials = sweep.run(injection, stride);
      System.out.printf(
          "%s on %s, %s, 1 in %s: %s trials%n", scenario, hub, injection, stride, trials);
      assertThat(trials).as("trials of %s", injection).isPositive();
    }
  }
}
