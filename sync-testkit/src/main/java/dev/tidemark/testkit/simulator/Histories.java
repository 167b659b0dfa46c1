package dev.tidemark.testkit.simulator;

import static net.jqwik.api.Arbitraries.frequency;
import static net.jqwik.api.Arbitraries.frequencyOf;
import static net.jqwik.api.Arbitraries.just;
import static net.jqwik.api.Combinators.combine;

import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.testkit.simulator.Line.Action;
import dev.tidemark.testkit.simulator.Line.Fault;
import dev.tidemark.testkit.simulator.Line.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Tuple;

/** Generates histories. Each draws its own few keys and its own manner, so that writes clash. */
final class Histories {
  private static final int MIN_STEPS = 10;
  private static final int MAX_STEPS = 90;
  private static final int SEAL_CALLS = 24;

  private Histories() {}

  static Arbitrary<History> histories(int databases, boolean cleanUps) {
    return histories(databases, cleanUps, false);
  }

  static Arbitrary<History> histories(int databases, boolean cleanUps, boolean restores) {
    Arbitrary<Line.Setup> setups =
        combine(Arbitraries.of(Topology.class), Arbitraries.of(Schema.class)).as(Line.Setup::new);
    Arbitrary<Line.Replica> replica =
        combine(Arbitraries.of(Line.Start.class), below(databases)).as(Line.Replica::new);
    Arbitrary<List<Line.Replica>> replicas =
        Arbitraries.of(2, 3, 3, 3, 4, 4, 5).flatMap(replica.list()::ofSize);
    Arbitrary<List<Policy>> policies =
        mostly(Arbitraries.of(Policy.class).map(List::of), 4, just(List.of(Policy.values())));
    return combine(setups, replicas, policies, Arbitraries.of(1, 2, 3, 5), Arbitraries.of(1, 2, 4))
        .flatAs((setup, starts, allowed, keys, purges) ->
            steps(setup, starts.size(), allowed, keys, cleanUps ? purges : 0, restores ? 1 : 0)
                .map(steps -> new History(setup, starts, steps)));
  }

  private static Arbitrary<List<Step>> steps(
      Line.Setup setup, int replicas, List<Policy> policies, int keys, int cleanUps, int restores) {
    Arbitrary<Integer> at = below(replicas);
    Arbitrary<Step> step =
        frequencyOf(
            Tuple.of(20, writes(setup.schema(), at, below(keys), below(keys + 1))),
            Tuple.of(14, syncs(setup.topology(), replicas, policies)),
            Tuple.of(2, combine(at, mostly(just(false), 2, just(true))).<Step>as(Line.End::new)),
            Tuple.of(2 * cleanUps, at.<Step>map(Line.CleanUp::new)),
            Tuple.of(5 * restores, accidents(replicas)));
    return below(MAX_STEPS - MIN_STEPS).flatMap(more -> step.list().ofSize(MIN_STEPS + more));
  }

  private static Arbitrary<Step> accidents(int replicas) {
    // The first replica is the hub of a star or tree, whose restore is the hardest.
    Arbitrary<Integer> at = mostly(below(replicas), 2, just(0));
    return frequencyOf(
        Tuple.of(2, at.<Step>map(Line.BackUp::new)),
        Tuple.of(1, at.<Step>map(Line.Restart::new)),
        Tuple.of(
            2,
            combine(
                    at,
                    mostly(just(0), 2, below(replicas).map(other -> other + 1)),
                    mostly(just(false), 4, just(true)))
                .<Step>as(Line.Restore::new)));
  }

  private static Arbitrary<Step> writes(
      Schema schema, Arbitrary<Integer> at, Arbitrary<Integer> key, Arbitrary<Integer> other) {
    Arbitrary<Action> actions =
        frequency(
            Tuple.of(12, Action.PUT),
            Tuple.of(7, Action.DELETE),
            Tuple.of(1, Action.PUT_COMMON),
            Tuple.of(2, Action.REKEY),
            Tuple.of(schema.hasUniqueColumn() ? 2 : 0, Action.SWAP));
    return combine(
            at,
            actions,
            Arbitraries.of(schema.tables()),
            key,
            other,
            mostly(just(false), 5, just(true)),
            mostly(just(0), 3, below(9)))
        .as(Line.Write::new);
  }

  private static Arbitrary<Step> syncs(Topology topology, int replicas, List<Policy> policies) {
    List<Ends> links = new ArrayList<>();
    for (int local = 0; local < replicas; local++) {
      for (int remote = 0; remote < replicas; remote++) {
        if (topology.links(local, remote, replicas)) {
          links.add(new Ends(local, remote));
        }
      }
    }
    Arbitrary<Break> breaks =
        mostly(
            just(new Break(Fault.NONE, 0, 0)),
            2,
            combine(
                    Arbitraries.of(Fault.CUT, Fault.CUT, Fault.LOST_ANSWER),
                    Arbitraries.of(0, 0, 1),
                    Arbitraries.of(0, 1, 1, 2, 3))
                .as(Break::new));
    return combine(
            Arbitraries.of(links),
            mostly(just(0), 4, Arbitraries.of(1, 2)),
            mostly(
                just(SyncDirection.BOTH),
                2,
                Arbitraries.of(SyncDirection.UPLOAD, SyncDirection.DOWNLOAD)),
            Arbitraries.of(policies),
            Arbitraries.of(ApplyMode.class),
            Arbitraries.of(false, true),
            breaks,
            mostly(below(SEAL_CALLS), 2, just(0)))
        .as((ends, scope, direction, policy, mode, tiny, broken, commitAt) ->
            new Line.Sync(
                ends.local,
                ends.remote,
                scope,
                direction,
                policy,
                mode,
                tiny || broken.fault == Fault.CUT,
                broken.fault,
                broken.pass,
                broken.after,
                commitAt));
  }

  private static Arbitrary<Integer> below(int bound) {
    return Arbitraries.of(IntStream.range(0, bound).boxed().toList());
  }

  private static <T> Arbitrary<T> mostly(Arbitrary<T> usual, int toOne, Arbitrary<T> rare) {
    return frequencyOf(Tuple.of(toOne, usual), Tuple.of(1, rare));
  }

  private record Ends(int local, int remote) {}

  private record Break(Fault fault, int pass, int after) {}
}
