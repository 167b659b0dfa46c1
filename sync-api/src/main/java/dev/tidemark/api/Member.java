package dev.tidemark.api;

import java.time.Instant;

/**
 * A replica that has read this one.
 *
 * @param id its identity, which its own {@link ReplicaStatus} shows
 * @param lastSync when it last synced; to the minute, if that sync had nothing to move
 * @param unreadChanges about how many rows have changed since it last read, those outside its
 *     filter included
 * @param outdated whether a cleanup has purged changes that it had not read
 * @param retired whether it has been retired and has not synced since
 */
public record Member(
    ReplicaId id, Instant lastSync, long unreadChanges, boolean outdated, boolean retired) {}
