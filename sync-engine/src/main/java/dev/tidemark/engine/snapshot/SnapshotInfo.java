package dev.tidemark.engine.snapshot;

import java.time.Instant;

/**
 * What a snapshot holds.
 *
 * @param scope the name of its scope
 * @param takenAt when the hub was last read, by the writer's clock
 * @param rows its rows and deletes, those that a refresh has replaced included
 * @param bytes the size of the files that hold them
 */
public record SnapshotInfo(String scope, Instant takenAt, long rows, long bytes) {}
