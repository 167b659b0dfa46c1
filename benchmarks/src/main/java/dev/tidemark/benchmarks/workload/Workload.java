package dev.tidemark.benchmarks.workload;

import static dev.tidemark.benchmarks.workload.Workload.Suite.GOALS;
import static dev.tidemark.benchmarks.workload.Workload.Suite.LIMITS;
import static dev.tidemark.benchmarks.workload.Workload.Suite.WIDE;

import dev.tidemark.benchmarks.contender.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The things to measure. Each ends with the member up to date. */
@SuppressWarnings("ImmutableEnumChecker") // The methods referred to are static.
public enum Workload {
  LOAD(GOALS, Loads::untouched),
  CHANGES(GOALS, Syncs::mixed),
  HOT_ROWS(GOALS, Syncs::hotRows),
  ONE_ROW(GOALS, Syncs::oneRow),
  NO_CHANGE(GOALS, Syncs::noChange),
  HOST_INSERTS(GOALS, HostCosts::inserts),
  HOST_UPDATES(GOALS, HostCosts::updates),
  BYTES_INSERTED(GOALS, HostCosts::bytesPerInsertedRow, Unit.BYTES),
  BYTES_UNTOUCHED(GOALS, HostCosts::bytesPerUntouchedRow, Unit.BYTES),
  COLD_START(GOALS, Syncs::coldStart),

  LOAD_TRACKED(WIDE, Loads::tracked),
  DELETES(WIDE, Syncs::deletes),
  CONFLICTS(WIDE, Troubles::conflicts),
  BAD_ROWS(WIDE, Troubles::badRows),
  FILTERED_LOAD(WIDE, Loads::untouched),
  FILTERED_CHANGES(WIDE, Syncs::mixed),
  SNAPSHOT(WIDE, Loads::fromSnapshot),
  RECONCILE(WIDE, Comparisons::firstSync),
  VERIFY(WIDE, Comparisons::verify),
  CLEANUP(WIDE, Upkeep::cleanup),
  PROVISION_EMPTY(WIDE, trial -> Upkeep.provision(trial, 0)),
  PROVISION(WIDE, trial -> Upkeep.provision(trial, trial.sizes.rows())),

  NO_CHANGE_LARGE(LIMITS, Syncs::noChangeAfterMany),
  RECONCILE_TRAFFIC(LIMITS, Comparisons::firstSyncTraffic, Unit.PERCENT),
  VERIFY_TRAFFIC(LIMITS, Comparisons::verifyTraffic, Unit.PERCENT),
  SMALL_SYNC_TRIPS(LIMITS, Syncs::smallSyncTrips, Unit.ROUND_TRIPS),
  SMALL_HEAP(LIMITS, Loads::inSmallHeap),
  HUGE_VALUE(LIMITS, HugeValue::load);

  private final Suite suite;
  private final Measure measure;
  private final Unit unit;

  Workload(Suite suite, Measure measure) {
    this(suite, measure, Unit.SECONDS);
  }

  Workload(Suite suite, Measure measure, Unit unit) {
    this.suite = suite;
    this.measure = measure;
    this.unit = unit;
  }

  /** Returns the workloads with these labels, and those of the suites with them. */
  public static List<Workload> named(List<String> names) {
    List<Workload> all = List.of(values());
    List<Workload> chosen = new ArrayList<>();
    for (String name : names) {
      List<Workload> suite =
          all.stream().filter(each -> each.suite.name().equalsIgnoreCase(name)).toList();
      chosen.addAll(suite.isEmpty() ? Choice.of(List.of(name), all, Workload::label) : suite);
    }
    return chosen;
  }

  Sample measure(Trial trial) throws Exception {
    return measure.of(trial);
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public Unit unit() {
    return unit;
  }

  public boolean isFiltered() {
    return isAmong(FILTERED_LOAD, FILTERED_CHANGES);
  }

  /** Returns whether the figure would say anything about a contender. */
  public boolean suits(Role role) {
    if (unit == Unit.PERCENT || unit == Unit.ROUND_TRIPS) {
      return role == Role.METERED;
    }
    return switch (role) {
      case IN_PROCESS -> true;
      case METERED -> false;
      case PEER -> suite == GOALS;
      case FLOOR -> !isAmong(PROVISION, PROVISION_EMPTY, HUGE_VALUE);
      case HTTP ->
          isAmong(LOAD, CHANGES, HOT_ROWS, ONE_ROW, NO_CHANGE)
              || (suite == WIDE && !isAmong(SNAPSHOT, CLEANUP, PROVISION, PROVISION_EMPTY));
      case COMMAND_LINE -> isAmong(LOAD, CHANGES) || suite == WIDE;
    };
  }

  private boolean isAmong(Workload... workloads) {
    return List.of(workloads).contains(this);
  }

  /** The workloads that one name selects. */
  enum Suite {
    GOALS,
    WIDE,
    LIMITS
  }

  private interface Measure {
    Sample of(Trial trial) throws Exception;
  }
}
