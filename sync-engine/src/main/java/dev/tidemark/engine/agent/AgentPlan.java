package dev.tidemark.engine.agent;

import dev.tidemark.api.Cancellation;
import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.Retention;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.engine.SyncOutlook;
import dev.tidemark.engine.jdbc.JdbcSyncProvider;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What an agent is to do, and when. Immutable: each {@code with} method returns a new one.
 *
 * @param <R> the result of a sync
 */
public final class AgentPlan<R> {
  private static final Duration LONGEST = Duration.ofDays(36_500);

  final Function<Cancellation, Job<R>> job;
  @Nullable Duration interval = Duration.ofMinutes(5);
  boolean wakes = true;
  Duration pause = Duration.ofMillis(100);
  Duration firstBackOff = Duration.ofSeconds(1);
  Duration longestBackOff = Duration.ofMinutes(5);
  Duration cleanupInterval = Duration.ofDays(1);
  Retention retention = Retention.DEFAULT;
  List<SyncProvider> cleaned;
  Consumer<? super R> onSync = result -> {};
  Consumer<RuntimeException> onFailure = failure -> {};

  AgentPlan(Function<Cancellation, Job<R>> job, List<SyncProvider> own) {
    this.job = job;
    this.cleaned = own.stream().filter(JdbcSyncProvider.class::isInstance).toList();
  }

  /** Syncs this long after the last sync at the latest. Default 5 minutes. */
  public AgentPlan<R> withInterval(Duration interval) {
    checkPositive("An interval", interval);
    return with(next -> next.interval = interval);
  }

  /** Sets whether a change on either side starts a sync early. It does by default. */
  public AgentPlan<R> withWakeOnChange(boolean wakes) {
    return with(next -> next.wakes = wakes);
  }

  /** Syncs only when {@link SyncAgent#syncNow} asks, and does not repeat a sync that fails. */
  public AgentPlan<R> onDemandOnly() {
    return withWakeOnChange(false).with(next -> next.interval = null);
  }

  /** Lets changes collect for this long after a sync before they start the next. Default 100 ms. */
  public AgentPlan<R> withPause(Duration pause) {
    checkPositive("A pause", pause);
    return with(next -> next.pause = pause);
  }

  /**
   * Waits for up to this long after a failure, and twice as long after each further one. By default
   * from 1 second to 5 minutes.
   */
  public AgentPlan<R> withBackOff(Duration first, Duration longest) {
    checkPositive("A back-off", first);
    checkPositive("A back-off", longest);
    InvalidSettingException.check(
        first.compareTo(longest) <= 0,
        "The first back-off, " + first + ", is longer than the longest, " + longest + ".");
    return with(next -> {
      next.firstBackOff = first;
      next.longestBackOff = longest;
    });
  }

  /**
   * Purges tombstones that are older than the retention, at the start and then at an interval. By
   * default daily, and after 45 days.
   */
  public AgentPlan<R> withCleanup(Duration interval, Retention retention) {
    checkPositive("An interval", interval);
    return with(next -> {
      next.cleanupInterval = interval;
      next.retention = retention;
    });
  }

  /**
   * Cleans up these providers, or none. By default an orchestrator's local side, or all of a group,
   * as far as they are databases reached by JDBC.
   */
  public AgentPlan<R> withCleanupOf(SyncProvider... providers) {
    return with(next -> next.cleaned = List.of(providers));
  }

  /** Shows a listener the result of each sync, on the agent's thread. */
  public AgentPlan<R> withSyncListener(Consumer<? super R> listener) {
    return with(next -> next.onSync = listener);
  }

  /** Shows a listener each failure of a sync or a cleanup, on the agent's thread. */
  public AgentPlan<R> withFailureListener(Consumer<RuntimeException> listener) {
    return with(next -> next.onFailure = listener);
  }

  /** Starts an agent, which the caller closes. Unless it is on demand only, it syncs at once. */
  public SyncAgent<R> start() {
    return SyncAgent.start(this);
  }

  private static void checkPositive(String what, Duration time) {
    InvalidSettingException.check(
        time.compareTo(Duration.ZERO) > 0 && time.compareTo(LONGEST) <= 0,
        what + " must be positive and at most 100 years, not " + time + ".");
  }

  private AgentPlan<R> with(Consumer<AgentPlan<R>> change) {
    AgentPlan<R> next = new AgentPlan<>(job, List.of());
    next.interval = interval;
    next.wakes = wakes;
    next.pause = pause;
    next.firstBackOff = firstBackOff;
    next.longestBackOff = longestBackOff;
    next.cleanupInterval = cleanupInterval;
    next.retention = retention;
    next.cleaned = cleaned;
    next.onSync = onSync;
    next.onFailure = onFailure;
    change.accept(next);
    return next;
  }

  /** Returns how long to wait, at random so that agents which failed together fall out of step. */
  long backOffNanos(int failures) {
    double ceiling =
        Math.min(
            Math.scalb((double) firstBackOff.toNanos(), failures - 1),
            (double) longestBackOff.toNanos());
    return (long) (ceiling * ThreadLocalRandom.current().nextDouble(0.5, 1));
  }

  /**
   * A sync.
   *
   * @param outlook tells afterwards what to watch, or null if changes cannot be watched
   */
  record Job<R>(Supplier<R> sync, @Nullable Supplier<SyncOutlook> outlook) {}
}
