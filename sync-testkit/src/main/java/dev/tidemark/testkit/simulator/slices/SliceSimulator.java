package dev.tidemark.testkit.simulator.slices;

import dev.tidemark.api.ConflictKind;
import dev.tidemark.testkit.DatabaseFactory;
import dev.tidemark.testkit.simulator.Transport;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

/**
 * Runs random histories of a hub and a tree of filtered members on real databases. Immutable.
 *
 * <p>Rows move between tenants, parameters change, members write outside their filters, passes
 * break and replicas clean up. In the end each member must hold exactly what plain SQL selects at
 * its parent, syncs must fall silent, every write must be accounted for, and no link may have
 * carried a key or a value that was never the member's.
 *
 * <pre>{@code
 * SliceSimulator.on(List.of(h2, postgres)).run(seed, 500);
 * }</pre>
 */
public final class SliceSimulator {
  private final List<DatabaseFactory> factories;
  private final @Nullable Transport transport;
  private final boolean restores;

  private SliceSimulator(
      List<DatabaseFactory> factories, @Nullable Transport transport, boolean restores) {
    this.restores = restores;
    this.factories = factories;
    this.transport = transport;
  }

  /** Returns a simulator whose replicas are made by these factories. */
  public static SliceSimulator on(List<? extends DatabaseFactory> factories) {
    if (factories.isEmpty()) {
      throw new IllegalArgumentException("A simulator needs at least one database factory.");
    }
    return new SliceSimulator(List.copyOf(factories), null, false);
  }

  /** Has each member reach its parent over a transport. */
  public SliceSimulator over(Transport transport) {
    return new SliceSimulator(factories, transport, restores);
  }

  /** Takes one member of each history back to a backup, which a sync has to notice. */
  public SliceSimulator withRestores() {
    return new SliceSimulator(factories, transport, true);
  }

  /**
   * Runs the histories of consecutive seeds.
   *
   * @return how many conflicts of each kind were logged
   * @throws AssertionError at the first history that breaks a promise, with its steps cut down
   */
  public Map<ConflictKind, Long> run(long firstSeed, int histories) {
    Map<ConflictKind, Long> counts = new EnumMap<>(ConflictKind.class);
    for (long seed = firstSeed; seed < firstSeed + histories; seed++) {
      Script script = Script.draw(seed, factories.size());
      Result result = play(restores ? script.withRestore(seed) : script);
      if (result.failure() != null) {
        Result shrunk = shrink(result);
        throw new AssertionError(
            "Seed "
                + seed
                + ": "
                + shrunk.failure()
                + "\n"
                + String.join("\n", shrunk.play().trace),
            shrunk.failure());
      }
      result.play().logged.forEach(conflict -> counts.merge(conflict.kind(), 1L, Long::sum));
    }
    return counts;
  }

  Result play(Script script) {
    Play play = new Play(script, transport);
    try (play) {
      play.run(factories);
      return new Result(script, play, null);
    } catch (TestAbortedException e) {
      throw e;
    } catch (Breach | RuntimeException e) {
      return new Result(script, play, e);
    }
  }

  Result shrink(Result first) {
    Result least = first;
    for (int size = first.script().steps().size() / 2; size > 0; size /= 2) {
      for (int from = (least.script().steps().size() - 1) / size * size; from >= 0; from -= size) {
        Result tried = play(least.script().without(from, from + size));
        least = tried.kind().equals(first.kind()) ? tried : least;
      }
    }
    return least;
  }

  record Result(Script script, Play play, @Nullable Throwable failure) {
    String kind() {
      return failure instanceof Breach breach
          ? breach.promise
          : failure == null ? "" : failure.getClass().getName();
    }
  }
}
