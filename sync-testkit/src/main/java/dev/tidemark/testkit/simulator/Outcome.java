package dev.tidemark.testkit.simulator;

import dev.tidemark.testkit.DatabaseFactory;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

/** What came of running one history. */
record Outcome(History history, Trace trace, @Nullable Throwable failure) {

  static Outcome of(
      History history, List<DatabaseFactory> factories, @Nullable Transport transport) {
    Trace trace = new Trace();
    trace.count(Event.HISTORY);
    Oracle oracle = new Oracle(trace);
    try (World world = new World(history.setup(), new Connections(transport), oracle, trace)) {
      for (Line.Replica replica : history.replicas()) {
        world.add(replica.start(), factories.get(replica.database() % factories.size()));
      }
      history.steps().forEach(world::take);
      new Ending(history, world, oracle, trace).run();
      return new Outcome(history, trace, null);
    } catch (TestAbortedException e) {
      throw e;
    } catch (Violation | RuntimeException e) {
      return new Outcome(history, trace, e);
    }
  }

  boolean failsLike(Outcome other) {
    return failure != null && kind().equals(other.kind());
  }

  private Object kind() {
    if (failure instanceof Violation violation) {
      return violation.kind();
    }
    return failure == null ? "none" : failure.getClass();
  }

  @Override
  public String toString() {
    return "%s%n%nTo run it again, pass this to Simulator.replay:%n%s%n%nWhat happened:%n%s"
        .formatted(failure instanceof Violation ? failure.getMessage() : failure, history, trace);
  }
}
