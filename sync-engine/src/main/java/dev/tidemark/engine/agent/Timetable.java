package dev.tidemark.engine.agent;

import dev.tidemark.api.Side;
import dev.tidemark.api.SyncCancelledException;
import dev.tidemark.engine.SyncOutlook;
import dev.tidemark.engine.agent.AgentStatus.State;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Decides when an agent does what. Its threads share nothing else. */
final class Timetable<R> {
  private static final long NEVER = Long.MAX_VALUE;

  private final long origin = System.nanoTime();
  private final AgentPlan<R> plan;
  private final List<CompletableFuture<R>> requests = new ArrayList<>();
  private State state = State.WAITING;
  private long syncDue;
  private long cleanupDue;
  private long lastEnd;
  private long syncs;
  private int failures;
  private @Nullable R lastResult;
  private @Nullable Instant lastSuccess;
  private @Nullable RuntimeException lastFailure;
  private @Nullable SyncOutlook watched;
  private boolean stopping;

  Timetable(AgentPlan<R> plan) {
    this.plan = plan;
    this.syncDue = isOnDemand() ? NEVER : 0;
    this.cleanupDue = plan.cleaned.isEmpty() ? NEVER : 1;
  }

  /** Waits until something is due, and returns it: to sync, to clean up or to stop. */
  synchronized State awaitTask() {
    state = failures > 0 && syncDue != NEVER ? State.BACKING_OFF : State.WAITING;
    while (!stopping && now() < Math.min(syncDue, cleanupDue)) {
      waitUntil(Math.min(syncDue, cleanupDue));
    }
    if (stopping) {
      return State.STOPPED;
    }
    if (syncDue <= cleanupDue) {
      state = State.SYNCING;
      syncDue = NEVER;
      watched = null;
    } else {
      state = State.CLEANING_UP;
      cleanupDue = now() + plan.cleanupInterval.toNanos();
    }
    return state;
  }

  synchronized CompletableFuture<R> request() {
    if (stopping) {
      return CompletableFuture.failedFuture(new SyncCancelledException("The agent is closed."));
    }
    CompletableFuture<R> request = new CompletableFuture<>();
    requests.add(request);
    syncBy(now());
    return request;
  }

  synchronized List<CompletableFuture<R>> takeRequests() {
    List<CompletableFuture<R>> taken = List.copyOf(requests);
    requests.clear();
    return taken;
  }

  synchronized void succeeded(R result) {
    syncs++;
    failures = 0;
    lastResult = result;
    lastSuccess = Instant.now();
    lastFailure = null;
    lastEnd = now();
    syncBy(plan.interval == null ? NEVER : lastEnd + plan.interval.toNanos());
  }

  synchronized void failed(RuntimeException failure) {
    failures++;
    lastFailure = failure;
    syncBy(isOnDemand() ? NEVER : now() + plan.backOffNanos(failures));
  }

  /** Says what the watchers are to wait for, until the next sync starts. */
  synchronized void watch(SyncOutlook outlook) {
    watched = outlook;
    notifyAll();
    if (outlook.hasChanges(Side.LOCAL) || outlook.hasChanges(Side.REMOTE)) {
      changedSince(outlook);
    }
  }

  /** Waits for an outlook other than one that is used up. Returns null once the agent stops. */
  synchronized @Nullable SyncOutlook awaitOutlook(@Nullable SyncOutlook usedUp) {
    while (!stopping && (watched == null || watched.equals(usedUp))) {
      waitUntil(NEVER);
    }
    return stopping ? null : watched;
  }

  /** A change since an earlier outlook may be synced already, and else shows in the next. */
  synchronized void changedSince(SyncOutlook outlook) {
    if (outlook.equals(watched)) {
      syncBy(Math.max(now(), lastEnd + plan.pause.toNanos()));
    }
  }

  /** Waits for some time, or until the agent stops. */
  synchronized void rest(long nanos) {
    for (long end = now() + nanos; !stopping && now() < end; ) {
      waitUntil(end);
    }
  }

  synchronized void stop() {
    stopping = true;
    notifyAll();
  }

  synchronized void stopped() {
    state = State.STOPPED;
  }

  synchronized AgentStatus<R> status() {
    return new AgentStatus<>(
        state,
        syncs,
        Optional.ofNullable(lastResult),
        Optional.ofNullable(lastSuccess),
        failures,
        Optional.ofNullable(lastFailure),
        stopping || syncDue == NEVER
            ? Optional.empty()
            : Optional.of(Instant.now().plusNanos(Math.max(0, syncDue - now()))));
  }

  private boolean isOnDemand() {
    return plan.interval == null && !plan.wakes;
  }

  private void syncBy(long time) {
    syncDue = Math.min(syncDue, time);
    notifyAll();
  }

  private void waitUntil(long time) {
    try {
      TimeUnit.NANOSECONDS.timedWait(this, time - now());
    } catch (InterruptedException e) {
      stop(); // The threads are the agent's own, so an interrupt can only mean this.
    }
  }

  private long now() {
    return System.nanoTime() - origin;
  }
}
