package dev.tidemark.interop.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Side;
import dev.tidemark.api.SyncException;
import dev.tidemark.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Fails a scenario at one point after another. Each time the next try must end with the same rows,
 * losers and parked rows as a run without a fault, and nothing may be left open.
 */
final class Sweep implements AutoCloseable {
  private static final int PROBED_CONNECTIONS = 3;

  private final Scenario scenario;
  private final Kind hub;
  private final Kind member;
  private final Path folder;
  private Rig rig;

  Sweep(Scenario scenario, Kind hub, Kind member, Path folder) {
    this.folder = folder;
    this.scenario = scenario;
    this.hub = hub;
    this.member = member;
  }

  /** Tries every point on each side, or one in so many, and returns how many that were. */
  int run(Injection injection, int stride) throws InterruptedException, IOException {
    arrange();
    scenario.act(rig);
    List<String> expected = recover();
    int trials = 0;
    for (Side side : Side.values()) {
      for (int nth = 1 + stride / 2; trial(injection, side, nth, expected); nth += stride) {
        trials++;
      }
    }
    return trials;
  }

  private boolean trial(Injection injection, Side side, int nth, List<String> expected)
      throws InterruptedException, IOException {
    arrange();
    Supplier<Optional<?>> hit = injection.arm(rig, side, nth);
    try {
      actUntilItFails(hit);
      rig.heal();
      rig.assertNothingIsLeft();
      if (nth % 8 == 0) {
        rig.restart();
      }
      assertThat(recover()).containsExactlyElementsOf(expected);
      return hit.get().isPresent();
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(
          "%s, %s, point %s of the %s side: %s"
              .formatted(scenario, injection, nth, side, hit.get()),
          e);
    }
  }

  private void arrange() throws IOException {
    if (rig == null || !scenario.repeatable) {
      close();
      rig = new Rig(hub, member, Files.createTempDirectory(folder, "trial"));
      rig.both().forEach(Scenario::createTables);
    }
    scenario.arrange(rig);
  }

  private void actUntilItFails(Supplier<Optional<?>> hit) {
    try {
      scenario.act(rig);
    } catch (SyncException | OutOfMemoryError e) {
      if (hit.get().isEmpty()) {
        throw e;
      }
    }
  }

  private List<String> recover() {
    probe(rig.hub, 0);
    probe(rig.member, PROBED_CONNECTIONS);
    scenario.recover(rig);
    assertThat(rig.sync(scenario.scope()).sentRows()).as("rows of one more sync").isZero();
    List<String> outcome = new ArrayList<>();
    for (TestDatabase database : rig.both()) {
      assertThat(database.count("probe")).as("the host's writes").isEqualTo(2 * PROBED_CONNECTIONS);
      Scenario.TABLES.forEach(
          table -> outcome.add(table + database.rows("SELECT * FROM " + table + " ORDER BY id")));
    }
    List<String> kept = new ArrayList<>();
    for (Side side : Side.values()) {
      rig.provider(side).conflictLog().list().stream()
          .map(lost -> lost.kind() + " " + lost.loser().orElse(lost.key()).values())
          .forEach(kept::add);
      rig.provider(side).parkedRows().list().forEach(row -> kept.add(side + " " + row.key()));
    }
    kept.stream().sorted().forEach(outcome::add);
    return outcome;
  }

  /** Writes through each connection that the sync may have left muted, or in a transaction. */
  private static void probe(TestDatabase database, int id) {
    database.jdbc(connection -> {
      try (Statement statement = connection.createStatement()) {
        statement.execute("INSERT INTO probe VALUES (" + id + ")");
      }
      if ((id + 1) % PROBED_CONNECTIONS != 0) {
        probe(database, id + 1);
      }
      return id;
    });
  }

  @Override
  public void close() {
    if (rig != null) {
      rig.close();
    }
  }
}
