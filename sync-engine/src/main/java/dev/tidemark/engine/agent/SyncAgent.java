package dev.tidemark.engine.agent;

import dev.tidemark.api.Cancellation;
import dev.tidemark.api.Scope;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncCancelledException;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.engine.SyncOutlook;
import dev.tidemark.engine.agent.AgentStatus.State;
import dev.tidemark.engine.group.GroupResult;
import dev.tidemark.engine.group.SyncGroup;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Syncs in the background: at an interval, on demand, and soon after either side changes. It never
 * gives up after a failure. Thread-safe.
 *
 * <pre>{@code
 * try (SyncAgent<SyncResult> agent = SyncAgent.of(orchestrator, scope).start()) {
 *   agent.syncNow().join();
 * }
 * }</pre>
 *
 * @param <R> the result of a sync
 */
public final class SyncAgent<R> implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SyncAgent.class);

  private final Cancellation cancellation = new Cancellation();
  private final AgentPlan<R> plan;
  private final AgentPlan.Job<R> job;
  private final Timetable<R> timetable;
  private final List<Thread> threads = new ArrayList<>();

  private SyncAgent(AgentPlan<R> plan) {
    this.plan = plan;
    this.job = plan.job.apply(cancellation);
    this.timetable = new Timetable<>(plan);
  }

  /** Plans an agent for a pair. It replaces the orchestrator's cancellation with its own. */
  public static AgentPlan<SyncResult> of(SyncOrchestrator orchestrator, Scope scope) {
    return new AgentPlan<>(
        cancellation -> {
          SyncOrchestrator own = orchestrator.withCancellation(cancellation);
          return new AgentPlan.Job<>(() -> own.synchronize(scope), () -> own.outlook(scope));
        },
        List.of(orchestrator.provider(Side.LOCAL)));
  }

  /**
   * Plans an agent for a group, which changes do not wake. A run in which members fail counts as a
   * success, and its result names them.
   */
  public static AgentPlan<GroupResult> of(SyncGroup group, Scope scope) {
    return new AgentPlan<>(
        cancellation ->
            new AgentPlan.Job<>(
                () -> group.withCancellation(cancellation).synchronize(scope), null),
        group.providers());
  }

  static <R> SyncAgent<R> start(AgentPlan<R> plan) {
    SyncAgent<R> agent = new SyncAgent<>(plan);
    agent.threads.add(new Thread(agent::run, "tidemark-agent"));
    if (plan.wakes && agent.job.outlook() != null) {
      for (Side side : Side.values()) {
        agent.threads.add(
            new Thread(new Watcher(side, agent.timetable, plan), "tidemark-agent-watcher"));
      }
    }
    agent.threads.forEach(Thread::start);
    return agent;
  }

  /**
   * Asks for a sync that starts after this call, even during a back-off. Requests that come
   * together share one.
   */
  public CompletableFuture<R> syncNow() {
    return timetable.request();
  }

  /** Returns where the agent stands. */
  public AgentStatus<R> status() {
    return timetable.status();
  }

  /**
   * Cancels a running sync, which loses nothing, and waits for the agent's threads to end. The
   * providers stay open. Called from a listener, it does not wait.
   */
  @Override
  public void close() {
    stop();
    boolean interrupted = false;
    for (Thread thread : threads) {
      while (thread.isAlive() && !threads.contains(Thread.currentThread())) {
        try {
          thread.join();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void stop() {
    timetable.stop();
    cancellation.cancel();
  }

  private void run() {
    try {
      for (State task; (task = timetable.awaitTask()) != State.STOPPED; ) {
        if (task == State.SYNCING) {
          sync(timetable.takeRequests());
        } else {
          plan.cleaned.forEach(this::cleanUp);
        }
      }
    } finally {
      stop();
      timetable.stopped();
      abandon(timetable.takeRequests());
    }
  }

  private void sync(List<CompletableFuture<R>> requests) {
    try {
      R result = job.sync().get();
      timetable.succeeded(result);
      tell(plan.onSync, result);
      requests.forEach(request -> request.complete(result));
      Supplier<SyncOutlook> outlook = job.outlook();
      if (plan.wakes && outlook != null) {
        timetable.watch(outlook.get());
      }
    } catch (RuntimeException e) {
      if (!cancellation.isCancelled()) {
        timetable.failed(e);
        report("sync", e);
      }
      requests.forEach(request -> request.completeExceptionally(e));
    } finally {
      abandon(requests);
    }
  }

  private void cleanUp(SyncProvider provider) {
    try {
      if (!cancellation.isCancelled()) {
        provider.cleanUp(plan.retention);
      }
    } catch (RuntimeException e) {
      report("cleanup", e);
    }
  }

  // A message may quote a row, so it goes to the listener and not to the log.
  private void report(String task, RuntimeException failure) {
    LOG.warn("A {} failed with {}", task, failure.getClass().getSimpleName());
    tell(plan.onFailure, failure);
  }

  private static <T> void tell(Consumer<? super T> listener, T event) {
    try {
      listener.accept(event);
    } catch (RuntimeException e) {
      LOG.warn("An agent's listener threw {}", e.getClass().getName());
    }
  }

  private void abandon(List<CompletableFuture<R>> requests) {
    for (CompletableFuture<R> request : requests) {
      if (!request.isDone()) {
        request.completeExceptionally(new SyncCancelledException("The agent has stopped."));
      }
    }
  }
}
