package dev.tidemark.engine;

import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.Cancellation;
import dev.tidemark.api.ConflictResolver;
import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.RepairResult;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncException;
import dev.tidemark.api.SyncListener;
import dev.tidemark.api.SyncPreview;
import dev.tidemark.api.SyncProgress;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.SyncResult;
import dev.tidemark.api.Verification;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Syncs two providers. Immutable and thread-safe: each {@code with} method returns a new one.
 *
 * <pre>{@code
 * SyncResult result = SyncOrchestrator.between(laptop, hub).synchronize(Scope.allTables("shop"));
 * }</pre>
 */
public final class SyncOrchestrator {
  private static final long MAX_BATCH_BYTES = 1L << 30;

  private final SyncProvider local;
  private final SyncProvider remote;
  private final Settings settings;

  private SyncOrchestrator(SyncProvider local, SyncProvider remote, Settings settings) {
    this.local = local;
    this.remote = remote;
    this.settings = settings;
  }

  /** Returns an orchestrator with the default settings. The remote side is usually the hub. */
  public static SyncOrchestrator between(SyncProvider local, SyncProvider remote) {
    InvalidSettingException.check(
        !local.equals(remote), "A provider cannot sync with itself. Pass two different ones.");
    return new SyncOrchestrator(local, remote, new Settings());
  }

  /** Settles conflicts with this resolver. By default the remote side wins. */
  public SyncOrchestrator withConflictResolver(ConflictResolver resolver) {
    return with(next -> next.resolver = resolver);
  }

  /** Settles one table's conflicts with this resolver. The table is named as in a scope. */
  public SyncOrchestrator withConflictResolver(String table, ConflictResolver resolver) {
    return with(next -> next.tableResolvers.put(table, resolver));
  }

  /** Lets changes travel only this way, in tables that allow it. Both ways by default. */
  public SyncOrchestrator withDirection(SyncDirection direction) {
    return with(next -> next.direction = direction);
  }

  /** Sets when the receiver commits. {@link ApplyMode#ATOMIC} by default. */
  public SyncOrchestrator withApplyMode(ApplyMode mode) {
    return with(next -> next.applyMode = mode);
  }

  /** Ends each batch at this many bytes, 2 MiB by default. A larger row is a batch of its own. */
  public SyncOrchestrator withBatchBytes(long bytes) {
    InvalidSettingException.check(
        bytes > 0 && bytes <= MAX_BATCH_BYTES,
        "A batch size must be between 1 byte and 1 GiB, not " + bytes + ".");
    return with(next -> next.batchBytes = bytes);
  }

  /** Stops a pass in which more than this many rows fail, rather than park them. Default 1,000. */
  public SyncOrchestrator withFailureLimit(int rows) {
    InvalidSettingException.check(rows >= 0, "A failure limit cannot be negative: " + rows + ".");
    return with(next -> next.failureLimit = rows);
  }

  /** Stops a sync that takes longer than this, retries included. There is no limit by default. */
  public SyncOrchestrator withTimeout(Duration timeout) {
    InvalidSettingException.check(
        timeout.compareTo(Duration.ZERO) > 0, "A time-out must be positive, not " + timeout + ".");
    return with(next -> next.timeout = timeout);
  }

  /** Tries again this many times after a deadlock or another transient error. Default 10. */
  public SyncOrchestrator withRetries(int retries) {
    InvalidSettingException.check(retries >= 0, "Retries cannot be negative: " + retries + ".");
    return with(next -> next.retries = retries);
  }

  /**
   * Sets whether a nullable or defaulted column that only one side has is added to the other and
   * filled, as it is by default. If not, the table syncs without it, and the result says so.
   */
  public SyncOrchestrator withAddingColumns(boolean add) {
    return with(next -> next.addsColumns = add);
  }

  /** Reports progress after each batch, on the thread that syncs. */
  public SyncOrchestrator withProgress(Consumer<SyncProgress> listener) {
    return with(next -> next.progress = listener);
  }

  /** Tells a listener what each sync moves, and how it ends. */
  public SyncOrchestrator withListener(SyncListener listener) {
    return with(next -> next.listener = listener);
  }

  /** Lets another thread stop the sync. */
  public SyncOrchestrator withCancellation(Cancellation cancellation) {
    return with(next -> next.cancellation = cancellation);
  }

  /**
   * Brings both sides up to date. The first call provisions them and creates missing tables.
   *
   * @throws SyncException if the sync could not finish; nothing is lost, and it can be run again
   */
  public SyncResult synchronize(Scope scope) {
    Call call = call(scope);
    SyncRun run = new SyncRun(call);
    SyncResult result;
    try {
      result = call.withRetries(run::run);
    } catch (SyncException e) {
      settings.listener.failed(scope, e, call.clock().elapsed());
      throw e;
    }
    settings.listener.finished(result);
    return result;
  }

  /** Returns what {@link #synchronize} would do now. It creates nothing and moves no row. */
  public SyncPreview preview(Scope scope) {
    Call call = call(scope);
    return call.withRetries(() -> Previews.of(call));
  }

  /**
   * Compares both sides by their hashes, and names the rows that differ although no change to them
   * is waiting to be synced, as after a write that bypassed the triggers. Writers may run
   * meanwhile.
   *
   * @throws ScopeException if the scope needs a sync first
   */
  public Verification verify(Scope scope) {
    Call call = call(scope);
    return call.withRetries(() -> Verifier.verify(call));
  }

  /**
   * Syncs, and makes the rows that {@link #verify} would name as they are on the side that is
   * right. They count as new writes there, so they reach its other peers too. What they replace
   * goes to that side's conflict log. Tracking objects that were dropped or disabled are put back
   * first.
   */
  public RepairResult repair(Scope scope, Side right) {
    try {
      outlook(scope);
    } catch (ScopeException e) {
      // Only now, since it would also take over from a migration, and that fails as busy instead.
      local.restoreTracking();
      remote.restoreTracking();
    }
    Call call = call(scope);
    SyncRun run = new SyncRun(call);
    return call.withRetries(() -> Verifier.repair(call, run, right));
  }

  /**
   * Finds out whether a sync would have anything to do, at the cost of an idle one. It moves no
   * rows, but provisions both sides as a first sync does.
   */
  public SyncOutlook outlook(Scope scope) {
    Call call = call(scope);
    Handshake handshake = new Handshake(call);
    return call.withRetries(
        () -> new SyncOutlook(handshake.open(), settings, handshake.hasProvisioned()));
  }

  /** Returns the provider of one side. */
  public SyncProvider provider(Side side) {
    return side == Side.LOCAL ? local : remote;
  }

  private Call call(Scope scope) {
    return new Call(local.replica(), remote.replica(), scope, settings, new RunClock(settings));
  }

  private SyncOrchestrator with(Consumer<Settings> change) {
    Settings next = new Settings(settings);
    change.accept(next);
    return new SyncOrchestrator(local, remote, next);
  }
}
