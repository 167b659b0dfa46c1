package dev.tidemark.http;

import dev.tidemark.api.InvalidSettingException;
import java.time.Duration;

/**
 * What an endpoint lets its callers use. Immutable.
 *
 * @param concurrentCalls calls that use the database at once; the pool needs two connections more
 * @param queuedCalls calls that may wait, for 2 s at most, until one of those has ended
 * @param longPolls callers that may wait for changes at once, in each scope
 * @param requestBytes the size of a request, as it is sent
 * @param decodedBytes the memory that a request or a staged batch may take, once decompressed
 * @param stagedBytes the size of one replica's atomic upload, as it is sent
 * @param failedRows the highest failure limit that a caller may ask for
 * @param newReplicasPerDay the replicas that one caller may bring in a day, those that it relays
 *     included
 * @param stallTimeout how long a {@link SyncServer} waits for a caller that neither sends nor reads
 */
public record EndpointLimits(
    int concurrentCalls,
    int queuedCalls,
    int longPolls,
    long requestBytes,
    long decodedBytes,
    long stagedBytes,
    int failedRows,
    int newReplicasPerDay,
    Duration stallTimeout) {

  /** Suits a provider's own pool of ten connections, and rows of up to 32 MiB. */
  public static final EndpointLimits DEFAULT =
      new EndpointLimits(
          8, 256, 10_000, 32 << 20, 128 << 20, 1 << 30, 1000, 10_000, Duration.ofSeconds(30));

  /** Checks that each limit lets something through. */
  public EndpointLimits {
    atLeast(1, concurrentCalls, "concurrent calls");
    atLeast(0, queuedCalls, "queued calls");
    atLeast(0, longPolls, "long polls");
    atLeast(1, requestBytes, "bytes in a request");
    atLeast(1, decodedBytes, "decoded bytes");
    atLeast(0, stagedBytes, "staged bytes");
    atLeast(0, failedRows, "failed rows");
    atLeast(1, newReplicasPerDay, "new replicas in a day");
    atLeast(1, stallTimeout.toMillis(), "milliseconds of a stall");
  }

  private static void atLeast(long least, long limit, String what) {
    InvalidSettingException.check(
        limit >= least,
        "The limit on " + what + " must be at least " + least + ", not " + limit + ".");
  }

  /** Sets how many calls may use the database at once, and how many more may wait. */
  public EndpointLimits withConcurrency(int concurrentCalls, int queuedCalls) {
    return new EndpointLimits(
        concurrentCalls,
        queuedCalls,
        longPolls,
        requestBytes,
        decodedBytes,
        stagedBytes,
        failedRows,
        newReplicasPerDay,
        stallTimeout);
  }

  /** Sets how many callers may wait for changes at once. */
  public EndpointLimits withLongPolls(int longPolls) {
    return new EndpointLimits(
        concurrentCalls,
        queuedCalls,
        longPolls,
        requestBytes,
        decodedBytes,
        stagedBytes,
        failedRows,
        newReplicasPerDay,
        stallTimeout);
  }

  /** Sets the size of a request, as it is sent and in memory. */
  public EndpointLimits withRequestBytes(long requestBytes, long decodedBytes) {
    return new EndpointLimits(
        concurrentCalls,
        queuedCalls,
        longPolls,
        requestBytes,
        decodedBytes,
        stagedBytes,
        failedRows,
        newReplicasPerDay,
        stallTimeout);
  }

  /** Sets the size of an atomic upload. */
  public EndpointLimits withStagedBytes(long stagedBytes) {
    return new EndpointLimits(
        concurrentCalls,
        queuedCalls,
        longPolls,
        requestBytes,
        decodedBytes,
        stagedBytes,
        failedRows,
        newReplicasPerDay,
        stallTimeout);
  }

  /** Sets how many rows of one upload may be parked. */
  public EndpointLimits withFailedRows(int failedRows) {
    return new EndpointLimits(
        concurrentCalls,
        queuedCalls,
        longPolls,
        requestBytes,
        decodedBytes,
        stagedBytes,
        failedRows,
        newReplicasPerDay,
        stallTimeout);
  }

  /** Sets how many replicas one caller may bring in a day. */
  public EndpointLimits withNewReplicasPerDay(int newReplicasPerDay) {
    return new EndpointLimits(
        concurrentCalls,
        queuedCalls,
        longPolls,
        requestBytes,
        decodedBytes,
        stagedBytes,
        failedRows,
        newReplicasPerDay,
        stallTimeout);
  }

  /** Sets how long a caller may neither send nor read. */
  public EndpointLimits withStallTimeout(Duration stallTimeout) {
    return new EndpointLimits(
        concurrentCalls,
        queuedCalls,
        longPolls,
        requestBytes,
        decodedBytes,
        stagedBytes,
        failedRows,
        newReplicasPerDay,
        stallTimeout);
  }
}
