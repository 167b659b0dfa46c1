package dev.tidemark.engine.agent;

import java.time.Instant;
import java.util.Optional;

/**
 * Where an agent stood at one moment.
 *
 * @param <R> the result of a sync
 * @param state what it was doing
 * @param syncs how many syncs had succeeded
 * @param lastResult the result of the last of them
 * @param lastSuccess when that one ended
 * @param failuresInARow how many syncs had failed since
 * @param lastFailure why the last sync failed, unless it succeeded
 * @param nextSync when the next is due, unless a change or a request comes first
 */
public record AgentStatus<R>(
    State state,
    long syncs,
    Optional<R> lastResult,
    Optional<Instant> lastSuccess,
    int failuresInARow,
    Optional<RuntimeException> lastFailure,
    Optional<Instant> nextSync) {

  /** What an agent is doing. */
  public enum State {
    /** Waiting for a change, a request or the end of the interval. */
    WAITING,
    /** Syncing. */
    SYNCING,
    /** Purging old tombstones. */
    CLEANING_UP,
    /** Waiting to try again after a failure. Changes do not wake it. */
    BACKING_OFF,
    /** Closed. */
    STOPPED
  }
}
