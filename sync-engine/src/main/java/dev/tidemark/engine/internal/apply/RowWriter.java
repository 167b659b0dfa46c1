package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import dev.tidemark.engine.dialect.Failure;
import dev.tidemark.engine.internal.store.Database;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes the rows of plans with constraints on, and gives each that cannot be written its problem.
 * The usual batch goes through in one set-based attempt; only a failure pays for finding out why.
 */
final class RowWriter {
  private static final Logger LOG = LoggerFactory.getLogger("dev.tidemark.apply");

  private final Work work;
  private final Tangle tangle;

  private long refusalsLeft;
  private @Nullable Problem lastRefusal;

  private RowWriter(Work work, Tangle tangle, long refusalsLeft) {
    this.refusalsLeft = refusalsLeft;
    this.work = work;
    this.tangle = tangle;
  }

  /** Writes the plans that have something to write and no problem. */
  static void write(Work work, List<RowPlan> all, boolean expectTrouble) throws SQLException {
    List<RowPlan> plans = viable(all);
    if (plans.isEmpty()) {
      return;
    }
    RowWriter writer =
        new RowWriter(
            work,
            new Tangle(work, plans),
            expectTrouble ? Long.MAX_VALUE : work.request().failureLimit());
    writer.tangle.findChildren();
    if (expectTrouble || writer.attempt(viable(plans)) != null) {
      LOG.debug("Working out the order of {} rows", plans.size());
      writer.tangle.findParentsAndHolders();
      Set<RowPlan> suspects = Suspects.among(work, viable(plans));
      Map<Boolean, List<List<RowPlan>>> knots =
          writer.tangle.knots(viable(plans)).stream()
              .collect(partitioningBy(knot -> knot.stream().anyMatch(suspects::contains)));
      writer.bisect(requireNonNull(knots.get(false)));
      for (List<RowPlan> knot : requireNonNull(knots.get(true))) {
        writer.bisect(List.of(knot));
      }
    }
  }

  private static List<RowPlan> viable(List<RowPlan> plans) {
    return plans.stream().filter(plan -> plan.writes && plan.problem == null).toList();
  }

  /**
   * Writes the knots in parts. A part that fails is halved until its first bad knot is found, and
   * the parts after that are as long as the run of good ones before it.
   */
  private void bisect(List<List<RowPlan>> knots) throws SQLException {
    int next = 0;
    int size = knots.size();
    int goodSince = 0;
    int suspectsEnd = 0;
    while (next < knots.size() && refusalsLeft >= 0) {
      work.deadline().check();
      int count =
          next < suspectsEnd
              ? Math.max(1, (suspectsEnd - next) / 2)
              : Math.min(size, knots.size() - next);
      List<RowPlan> plans = flat(knots.subList(next, next + count));
      SQLException failure = attempt(plans);
      if (failure == null) {
        next += count;
        size = Math.max(size, next - goodSince);
      } else if (count > 1) {
        suspectsEnd = next + count;
      } else {
        if (plans.size() > 1) {
          bisectInOrder(Schedule.inOrderOfNeeds(plans, tangle));
        } else {
          plans.getFirst().problem = problemOf(failure);
        }
        size = Math.max(1, next - goodSince);
        goodSince = ++next;
        suspectsEnd = next;
      }
    }
    // The pass is about to be stopped and rolled back, so any that are left need not be tried.
    flat(knots.subList(next, knots.size())).forEach(plan -> plan.problem = lastRefusal);
  }

  private static List<RowPlan> flat(List<List<RowPlan>> knots) {
    return knots.stream().flatMap(List::stream).toList();
  }

  /** One bad row must not hold back all that it is tangled with, only those that need it. */
  private void bisectInOrder(List<RowPlan> ordered) throws SQLException {
    Set<RowPlan> written = new HashSet<>();
    Deque<List<RowPlan>> parts = new ArrayDeque<>(List.of(ordered));
    while (!parts.isEmpty()) {
      work.deadline().check();
      List<RowPlan> part = parts.pop();
      Set<RowPlan> earlier = new HashSet<>();
      for (RowPlan plan : part) {
        tangle.needsOf(plan).stream()
            .map(Need::other)
            .filter(other -> !written.contains(other) && !earlier.contains(other))
            .findFirst()
            .ifPresent(other -> plan.problem = waitingOrRefused(plan, other));
        if (plan.problem == null) {
          earlier.add(plan);
        }
      }
      part = viable(part);
      SQLException failure = attempt(part);
      if (failure == null) {
        written.addAll(part);
      } else if (part.size() == 1) {
        part.getFirst().problem = problemOf(failure);
      } else {
        parts.push(part.subList(part.size() / 2, part.size()));
        parts.push(part.subList(0, part.size() / 2));
      }
    }
  }

  private static Problem waitingOrRefused(RowPlan plan, RowPlan other) {
    return other.problem != null
        ? Tangle.waitingFor(other)
        : Problem.of(
            Problem.Kind.WAITING,
            "It and "
                + other.describe()
                + " each need the other written first, and the constraints of table "
                + plan.table.name()
                + " allow no step between. Make the change here by hand, or relax a constraint.");
  }

  /** Writes all of the plans or none, and returns the failure in that case. */
  private @Nullable SQLException attempt(List<RowPlan> plans) throws SQLException {
    SQLException failure = null;
    for (Schedule.Swap swap : Schedule.swapsToTry(work, plans, tangle)) {
      try {
        work.tx().atomically(() -> Schedule.write(work, plans, tangle, swap));
        return null;
      } catch (SQLException e) {
        if (!work.dialect().transactions().classify(e).blamesRows()) {
          throw e;
        }
        failure = e;
      }
    }
    return failure;
  }

  private Problem problemOf(SQLException failure) {
    boolean ownFault = work.dialect().transactions().classify(failure) == Failure.BAD_ROW;
    Problem problem =
        Problem.of(
            ownFault ? Problem.Kind.REFUSED : Problem.Kind.WAITING,
            "The database refused it: "
                + Database.describe(failure)
                + " Change the row at its source, or the constraint here.");
    if (ownFault) {
      refusalsLeft--;
      lastRefusal = problem;
    }
    return problem;
  }
}
