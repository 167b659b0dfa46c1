package dev.tidemark.testkit.simulator;

import dev.tidemark.testkit.DatabaseFactory;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import net.jqwik.api.sessions.JqwikSession;
import org.jspecify.annotations.Nullable;

/**
 * Runs random histories on real databases, and checks that the replicas converge and fall silent,
 * that no committed write is lost, and that no conflict is false. Immutable.
 *
 * <pre>{@code
 * Simulator.on(List.of(h2, postgres)).withCleanUps().run(seed, 500);
 * }</pre>
 *
 * <p>A history has 2 to 5 replicas, each in a product drawn from the list. A failure is shrunk, and
 * printed as text for {@link #replay}. The seed fixes every step, but not the replicas' identities
 * or the databases' clocks, which break ties: some failures show only on some runs.
 */
public final class Simulator {
  private static final int GENERATOR_SIZE = 1000;
  private static final int TRIES_WHILE_SHRINKING = 2;

  private final List<DatabaseFactory> factories;
  private final boolean cleanUps;
  private final boolean restores;
  private final @Nullable Transport transport;

  private Simulator(
      List<DatabaseFactory> factories,
      boolean cleanUps,
      boolean restores,
      @Nullable Transport transport) {
    this.transport = transport;
    this.restores = restores;
    this.factories = factories;
    this.cleanUps = cleanUps;
  }

  /** Returns a simulator whose replicas are made by these factories. */
  public static Simulator on(List<? extends DatabaseFactory> factories) {
    if (factories.isEmpty()) {
      throw new IllegalArgumentException("A simulator needs at least one database factory.");
    }
    return new Simulator(List.copyOf(factories), false, false, null);
  }

  /** Lets replicas forget their deletes at random moments, so that others become outdated. */
  public Simulator withCleanUps() {
    return new Simulator(factories, true, restores, transport);
  }

  /** Lets replicas go back to backups, and become copies of each other. */
  public Simulator withRestores() {
    return new Simulator(factories, cleanUps, true, transport);
  }

  /** Makes every history a star, whose members reach the hub over a transport. */
  public Simulator inAStarOver(Transport transport) {
    return new Simulator(factories, cleanUps, restores, transport);
  }

  /**
   * Runs the histories of consecutive seeds.
   *
   * @return how often each kind of event happened
   * @throws AssertionError at the first history that breaks a promise
   */
  public Map<Event, Long> run(long firstSeed, int histories) {
    Map<Event, Long> counts = new EnumMap<>(Event.class);
    for (long seed = firstSeed; seed < firstSeed + histories; seed++) {
      Outcome outcome = Outcome.of(generate(seed), factories, transport);
      if (outcome.failure() != null) {
        Outcome shrunk = shrink(outcome);
        throw new AssertionError("Seed " + seed + ": " + shrunk, shrunk.failure());
      }
      outcome.trace().counts().forEach((event, count) -> counts.merge(event, count, Long::sum));
    }
    return counts;
  }

  /**
   * Runs a history that a failure has printed.
   *
   * @return how often each kind of event happened
   * @throws AssertionError if it breaks a promise
   */
  public Map<Event, Long> replay(String history) {
    Outcome outcome = Outcome.of(History.parse(history), factories, transport);
    if (outcome.failure() != null) {
      throw new AssertionError(outcome.toString(), outcome.failure());
    }
    return outcome.trace().counts();
  }

  History generate(long seed) {
    // Random's first draws from neighbouring seeds are alike, so the seed is scrambled.
    Random random = new Random(new SplittableRandom(seed).nextLong());
    List<History> drawn = new ArrayList<>();
    JqwikSession.run(() ->
        drawn.add(
            Histories.histories(factories.size(), cleanUps, restores)
                .filter(this::suitsTransport)
                .generator(GENERATOR_SIZE)
                .next(random)
                .value()));
    return drawn.getFirst();
  }

  private boolean suitsTransport(History history) {
    return transport == null || history.setup().topology() == Topology.STAR;
  }

  private Outcome shrink(Outcome first) {
    List<Outcome> failures = new ArrayList<>(List.of(first));
    Shrinker.shrink(
        first.history(),
        history -> {
          for (int i = 0;
              i < TRIES_WHILE_SHRINKING && history.replicas().size() > 1 && suitsTransport(history);
              i++) {
            Outcome outcome = Outcome.of(history, factories, transport);
            if (outcome.failsLike(first)) {
              return failures.add(outcome);
            }
          }
          return false;
        });
    return failures.getLast();
  }
}
