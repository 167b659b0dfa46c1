package dev.tidemark.testkit;

import dev.tidemark.api.CleanupResult;
import dev.tidemark.api.ConflictLog;
import dev.tidemark.api.Knowledge;
import dev.tidemark.api.Migration;
import dev.tidemark.api.ParkedRows;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.ReplicaStatus;
import dev.tidemark.api.Retention;
import dev.tidemark.api.Scope;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.TrackingEstimate;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.Replica;
import java.util.List;
import java.util.function.Consumer;

/**
 * A provider behind a link that fails on demand. Each fault happens once, and as a failure that an
 * orchestrator does not retry, unless {@link #withTransientFaults} says otherwise.
 *
 * <pre>{@code
 * FaultyLink link = FaultyLink.to(hub).failAfter(Call.APPLY); // the hub commits, its answer is lost
 * }</pre>
 */
public final class FaultyLink implements SyncProvider {
  /** The message of every failure that a link makes. */
  public static final String MESSAGE = "The link was cut on purpose.";

  /** The calls of a {@link Replica}. */
  public enum Call {
    IDENTITY,
    STATE,
    CHECK,
    PREPARE,
    DIGEST,
    READ,
    APPLY,
    ACKNOWLEDGE,
    KEYS,
    CONFIRM_HISTORY,
    RENEW_IDENTITY
  }

  private final SyncProvider target;
  private final LinkEvents events = new LinkEvents();
  private volatile boolean transientFaults;

  private FaultyLink(SyncProvider target) {
    this.target = target;
  }

  /** Returns a sound link to a provider. Closing the link leaves the provider open. */
  public static FaultyLink to(SyncProvider target) {
    return new FaultyLink(target);
  }

  /** Makes this link's failures transient, so that an orchestrator retries them. */
  public FaultyLink withTransientFaults() {
    transientFaults = true;
    return this;
  }

  /** Fails the next such call before it reaches the provider. Repeat it to fail more calls. */
  public FaultyLink failBefore(Call call) {
    return before(call, this::cut);
  }

  /** Lets the provider finish the next such call, and loses its answer. */
  public FaultyLink failAfter(Call call) {
    return after(call, this::cut);
  }

  /** Lets this many more batches with rows cross, either way, and fails in place of the next. */
  public FaultyLink failAfterBatches(int batches) {
    return afterBatches(batches, this::cut);
  }

  /**
   * Loses the nth message from now, counting from 1. Each call is two messages, its request and its
   * answer, and each batch is one.
   */
  public FaultyLink failAtMessage(int nth) {
    return atMessage(nth, this::cut);
  }

  /** Runs an action once, before the nth message from now arrives. */
  public FaultyLink atMessage(int nth, Runnable action) {
    events.atMessage(nth, action);
    return this;
  }

  /** Lets this many more batches with rows cross, and holds the next until the pause is closed. */
  public Pause pauseAfterBatches(int batches) {
    Pause pause = new Pause();
    afterBatches(batches, pause::hold);
    return pause;
  }

  /** Runs an action once, before the next such call. */
  public FaultyLink before(Call call, Runnable action) {
    events.before.add(new LinkEvents.Hook(call, action));
    return this;
  }

  /** Runs an action once, after the next such call and before its answer comes back. */
  public FaultyLink after(Call call, Runnable action) {
    events.after.add(new LinkEvents.Hook(call, action));
    return this;
  }

  /** Lets this many more batches with rows cross, and runs an action before the next does. */
  public FaultyLink afterBatches(int batches, Runnable action) {
    events.afterBatches(batches, action);
    return this;
  }

  /** Shows a listener every batch that crosses from now on, either way, on any thread. */
  public FaultyLink tap(Consumer<Batch> listener) {
    events.taps.add(listener);
    return this;
  }

  /** Drops the faults and actions that have not happened yet. */
  public FaultyLink heal() {
    events.clear();
    return this;
  }

  /** Returns the calls made so far, in order, those that failed included. */
  public List<Call> calls() {
    return List.copyOf(events.calls);
  }

  private void cut() {
    throw new StoreException(MESSAGE, null, transientFaults);
  }

  @Override
  public Replica replica() {
    return new LinkedReplica(target.replica(), events);
  }

  @Override
  public void provision(Scope scope) {
    target.provision(scope);
  }

  @Override
  public String provisioningScript(Scope scope) {
    return target.provisioningScript(scope);
  }

  @Override
  public void deprovision(Scope scope) {
    target.deprovision(scope);
  }

  @Override
  public void forceDeprovision(Scope scope) {
    target.forceDeprovision(scope);
  }

  @Override
  public Knowledge knowledge(Scope scope) {
    return target.knowledge(scope);
  }

  @Override
  public CleanupResult cleanUp(Retention retention) {
    return target.cleanUp(retention);
  }

  @Override
  public ReplicaStatus status() {
    return target.status();
  }

  @Override
  public void retire(ReplicaId member) {
    target.retire(member);
  }

  @Override
  public List<TrackingEstimate> estimateTracking(Scope scope) {
    return target.estimateTracking(scope);
  }

  @Override
  public void migrate(List<String> tables, Migration migration) {
    target.migrate(tables, migration);
  }

  @Override
  public void restoreTracking() {
    target.restoreTracking();
  }

  @Override
  public ConflictLog conflictLog() {
    return target.conflictLog();
  }

  @Override
  public ParkedRows parkedRows() {
    return target.parkedRows();
  }

  @Override
  public void close() {
    heal();
  }
}
