package dev.tidemark.http;

import dev.tidemark.api.InvalidSettingException;
import java.time.Duration;
import java.util.function.Consumer;

/** What an endpoint lets its callers use. Immutable: each {@code with} method returns a new one. */
public final class EndpointLimits {
  /** Suits a provider's own pool of ten connections, and rows of up to 32 MiB. */
  public static final EndpointLimits DEFAULT = new EndpointLimits(new Values());

  private final Values values;

  private EndpointLimits(Values values) {
    this.values = values;
  }

  /** Sets how many calls may use the database, whose pool needs two connections more, or wait. */
  public EndpointLimits withConcurrency(int calls, int queued) {
    atLeast(1, calls, "concurrent calls");
    atLeast(0, queued, "queued calls");
    return with(next -> next.concurrentCalls = calls).with(next -> next.queuedCalls = queued);
  }

  /** Sets how many callers may wait for changes at once. */
  public EndpointLimits withLongPolls(int callers) {
    atLeast(0, callers, "long polls");
    return with(next -> next.longPolls = callers);
  }

  /** Sets the size of a request, as it is sent and in memory. */
  public EndpointLimits withRequestBytes(long sent, long decoded) {
    atLeast(1, Math.min(sent, decoded), "the bytes of a request");
    return with(next -> next.requestBytes = sent).with(next -> next.decodedBytes = decoded);
  }

  /** Sets the size of an atomic upload. */
  public EndpointLimits withStagedBytes(long bytes) {
    atLeast(0, bytes, "staged bytes");
    return with(next -> next.stagedBytes = bytes);
  }

  /** Sets how many rows of one upload may be parked. */
  public EndpointLimits withFailedRows(int rows) {
    atLeast(0, rows, "failed rows");
    return with(next -> next.failedRows = rows);
  }

  /** Sets how many replicas one caller may bring in a day. */
  public EndpointLimits withNewReplicasPerDay(int replicas) {
    atLeast(1, replicas, "new replicas in a day");
    return with(next -> next.newReplicasPerDay = replicas);
  }

  /** Sets how long a caller may neither send nor read. */
  public EndpointLimits withStallTimeout(Duration timeout) {
    atLeast(1, timeout.toMillis(), "the milliseconds of a stall");
    return with(next -> next.stallTimeout = timeout);
  }

  /** Returns how many calls may use the database at once. */
  public int concurrentCalls() {
    return values.concurrentCalls;
  }

  /** Returns how many more may wait, for 2 s at most. */
  public int queuedCalls() {
    return values.queuedCalls;
  }

  /** Returns how many callers may wait for changes at once, in each scope. */
  public int longPolls() {
    return values.longPolls;
  }

  /** Returns the size of a request, as it is sent. */
  public long requestBytes() {
    return values.requestBytes;
  }

  /** Returns the memory that a request or a staged batch may take. */
  public long decodedBytes() {
    return values.decodedBytes;
  }

  /** Returns the size of one replica's atomic upload, as it is sent. */
  public long stagedBytes() {
    return values.stagedBytes;
  }

  /** Returns the highest failure limit that a caller may ask for. */
  public int failedRows() {
    return values.failedRows;
  }

  /** Returns how many replicas one caller may bring in a day, relayed ones included. */
  public int newReplicasPerDay() {
    return values.newReplicasPerDay;
  }

  /** Returns how long a {@link SyncServer} waits for a caller that neither sends nor reads. */
  public Duration stallTimeout() {
    return values.stallTimeout;
  }

  private static void atLeast(long least, long limit, String what) {
    InvalidSettingException.check(
        limit >= least,
        "The limit on " + what + " must be at least " + least + ", not " + limit + ".");
  }

  private EndpointLimits with(Consumer<Values> change) {
    Values next = new Values(values);
    change.accept(next);
    return new EndpointLimits(next);
  }

  /** Changed only while a copy is being made. */
  private static final class Values {
    int concurrentCalls = 8;
    int queuedCalls = 256;
    int longPolls = 10_000;
    long requestBytes = 32 << 20;
    long decodedBytes = 128 << 20;
    long stagedBytes = 1 << 30;
    int failedRows = 1000;
    int newReplicasPerDay = 10_000;
    Duration stallTimeout = Duration.ofSeconds(30);

    Values() {}

    Values(Values other) {
      concurrentCalls = other.concurrentCalls;
      queuedCalls = other.queuedCalls;
      longPolls = other.longPolls;
      requestBytes = other.requestBytes;
      decodedBytes = other.decodedBytes;
      stagedBytes = other.stagedBytes;
      failedRows = other.failedRows;
      newReplicasPerDay = other.newReplicasPerDay;
      stallTimeout = other.stallTimeout;
    }
  }
}
